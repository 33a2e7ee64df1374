import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lines } from "../../../test/support/sandbox.ts";
import { newAmong } from "../../../test/support/trackers.ts";
import { folder } from "./folder.ts";

/** A repository with "base" recorded and committed on main, and a tracker that stays open. */
async function repository(settings) {
  const store = folder();
  const env = { PATH: process.env.PATH, HOME: store.root, GIT_CONFIG_NOSYSTEM: "1" };
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (...args) =>
    execFileSync("git", [...author, ...args], { cwd: store.root, env, stdio: "pipe" }).toString();
  const seen = store.open(settings);
  const commit = async (change) => {
    await change;
    git("add", "-A");
    git("commit", "-m", "state");
  };
  git("init", "-b", "main");
  await commit(seen.markSurfaced("job", "base"));
  return { store, seen, git, commit };
}

test("a run with nothing new changes no tracked file, in a fresh checkout too", async () => {
  const { store, seen, git, commit } = await repository({ keep: 2 });
  const items = ["a", { url: "https://example.com/b", content: "text" }, { id: 3, title: "c" }, "d"];
  await commit(seen.process("job", items, () => {}));
  for (const fresh of [false, true]) {
    if (fresh) git("clean", "-xfd");
    const again = store.open({ keep: 2 });
    await again.markSurfaced("job", items);
    expect((await again.process("job", items, () => {})).done).toEqual([]);
    await again.prune("job");
    expect(git("status", "--porcelain")).toBe("");
  }
});

test("the lock, the claims and the cache ignore themselves", async () => {
  const { store, seen, git } = await repository();
  await seen.claim("job", ["held"]);
  expect(git("status", "--porcelain")).toBe("");
  expect(lines(git("ls-files", "--others")).map((path) => join(store.root, path))).toEqual(
    expect.arrayContaining([store.lock, store.claims, store.cache]),
  );
  // As a kill can leave it.
  writeFileSync(join(store.local, ".gitignore"), "");
  await seen.claim("job", ["next"]);
  expect(git("status", "--porcelain")).toBe("");
});

test("a live tracker follows a checkout of a file of the same size, and writes to the new file", async () => {
  const { store, seen, git, commit } = await repository();
  git("branch", "other");
  await commit(seen.markSurfaced("job", "a"));
  git("checkout", "other");
  await commit(seen.markSurfaced("job", "b"));
  git("checkout", "main");
  expect(await newAmong(seen, ["base", "a", "b"])).toEqual(["b"]);
  await seen.markSurfaced("job", "c");
  expect(git("diff")).toContain('+{"key":"c"');
  expect(await newAmong(store.open(), ["base", "a", "b", "c"])).toEqual(["b"]);
});

test("a merge under a live tracker keeps what both sides recorded and pruned", async () => {
  const { seen, git, commit } = await repository();
  git("branch", "other");
  for (const branch of ["other", "main"]) {
    git("checkout", branch);
    await seen.markSurfaced("job", [`${branch}-1`, `${branch}-2`, "both"]);
    await commit(seen.prune("job", { keep: 2 }));
  }
  git("merge", "other");
  expect(await newAmong(seen, ["base", "main-1", "main-2", "other-1", "other-2", "both", "z"])).toEqual(["z"]);
  expect(seen.warnings.map(({ code }) => code)).toEqual(["state_initialized"]);
});

test("a merge that brings back a forgotten line does not undo the forget", async () => {
  const { store, seen, git, commit } = await repository();
  git("checkout", "-b", "other");
  await commit(seen.markSurfaced("job", "theirs"));
  git("checkout", "main");
  await commit(seen.forget("job", "base"));
  git("merge", "other");
  expect(store.text()).toContain('"base"');
  expect(await newAmong(seen, ["base", "theirs"])).toEqual(["base"]);
  await seen.markSurfaced("job", "base");
  rmSync(store.cache);
  expect(await store.open().isNew("job", "base")).toBe(false);
});
