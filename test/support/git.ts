import { execFileSync } from "node:child_process";

/** Makes the folder a repository on the branch main, and gives a function that runs git there. */
export function gitIn(dir) {
  const env = { PATH: process.env.PATH, HOME: dir, GIT_CONFIG_NOSYSTEM: "1" };
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (...args) => execFileSync("git", [...author, ...args], { cwd: dir, env, stdio: "pipe" }).toString();
  git("init", "-b", "main");
  git.commit = async (change) => {
    await change;
    git("add", "-A");
    git("commit", "--allow-empty", "-m", "state");
  };
  return git;
}
