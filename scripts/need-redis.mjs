// The tests and the benchmark start real Redis servers. This installs the program if it is missing.
import { spawnSync } from "node:child_process";

const has = (program) => !spawnSync(program, ["--version"]).error;
const INSTALLERS = {
  "apt-get": "apt-get update && apt-get install -y redis-server",
  dnf: "dnf install -y redis",
  pacman: "pacman -S --noconfirm redis",
  brew: "brew install redis",
};

if (!has("redis-server")) {
  const [manager, line] = Object.entries(INSTALLERS).find(([name]) => has(name)) ?? [];
  const needsSudo = manager !== "brew" && process.getuid?.() !== 0;
  if (line) {
    console.error(`seen: redis-server is missing; installing it with: ${line}`);
    const [program, ...args] = [...(needsSudo ? ["sudo", "-n"] : []), "sh", "-c", line];
    spawnSync(program, args, { stdio: ["ignore", 2, 2], env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
  }
  if (!has("redis-server")) {
    const fix = line ? `Run: ${needsSudo ? `sudo sh -c '${line}'` : line}` : "Install Redis 6.2 or later";
    console.error(`seen: redis-server is needed and could not be installed. ${fix}`);
    process.exitCode = 2;
  }
}
