import { copyFileSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { lines, ROOT } from "../../../test/support/sandbox.ts";
import { shellSandbox } from "../../../test/support/shell.ts";
import { connect, numbersOf, posts } from "./agent.ts";

const SKILL = readFileSync(join(ROOT, "skills/seen-tracker/SKILL.md"), "utf8");
const DOCS = readFileSync(join(ROOT, "docs/agents.md"), "utf8");

const blocksOf = (markdown) =>
  Array.from(markdown.matchAll(/^```(\w*)\n(.*?)^```/gms), ([, language, code]) => ({ language, code }));

/** Follows blocks in order: shell commands, a client's config, tool calls, and the results shown after them. */
async function follow(blocks) {
  const box = shellSandbox();
  copyFileSync(join(ROOT, "examples/feed.xml"), box.path("feed.xml"));
  writeFileSync(box.path("forum.json"), "[]");
  symlinkSync(join(ROOT, "skills"), join(box.bin, "skills"));
  let agent = null;
  let result = null;
  let batch = "";
  const filled = (text) => text.replaceAll("/path/to/seen", box.bin).replaceAll("BATCH", batch);
  for (const { language, code } of blocks) {
    if (language === "sh") {
      const { status, stdout, stderr } = await box.run(["bash", "-euo", "pipefail", "-c", filled(code)]);
      expect(status, code + stderr).toBe(0);
      const entry =
        code.includes("--print-config") && JSON.parse(stdout.slice(stdout.lastIndexOf('{\n  "mcpServers"')));
      if (entry) agent = await connect(box, { server: { ...entry.mcpServers.seen, cwd: box.bin } });
      continue;
    }
    for (const text of code.startsWith("{\n") ? [code] : lines(code)) {
      const value = JSON.parse(filled(text));
      if (value.arguments) {
        agent ??= await connect(box);
        result = await agent.call(value.name, value.arguments);
        batch = result.batch ?? batch;
      } else expect(result).toMatchObject(value);
    }
  }
  return { ...box, agent };
}

const freshTitles = (box) =>
  lines(box.ok(["filter", "voices-watcher", "feed.xml"])).map((line) => JSON.parse(line).title);

test("the skill has the front matter of the Agent Skills format", () => {
  const { name, description } = parse(SKILL.split("---\n")[1]);
  expect(name).toBe("seen-tracker");
  expect(description).toMatch(/^.{1,1024}$/);
});

test.each(["json", "sh"])("the skill's %s steps record what was handled and no more", async (wanted) => {
  const box = await follow(blocksOf(SKILL).filter(({ language }) => language === wanted));
  expect(freshTitles(box)).toEqual(["Version 2.0 is out"]);
  expect(box.seen(["is-new", "inbox-triage", "https://blog.example/queues"]).status).toBe(1);
});

test("an agent that follows the skill delivers a long poll once, through a failed run and a dead source", async () => {
  const { call, write } = await connect();
  const [filter, commit] = blocksOf(SKILL)
    .slice(0, 2)
    .map(({ code }) => JSON.parse(code));
  const delivered = [];
  const run = async (change, delivers) => {
    for (let next = { ...filter.arguments, ...change }; next; ) {
      const { batch, cursor, new: fresh } = await call(filter.name, next);
      const done = fresh.filter(delivers);
      delivered.push(...done.map(({ url, item }) => (item ?? { url }).url));
      await call(commit.name, { ...commit.arguments, batch, surfaced: numbersOf(done), declined: [] });
      next = cursor && { cursor };
    }
  };
  write(
    "feed.xml",
    `<rss version="2.0"><channel>${posts(230)
      .map(({ url }) => `<item><link>${url}</link></item>`)
      .join("")}</channel></rss>`,
  );
  await run({ claim: "1s" }, ({ n }) => n % 2 === 0);
  await sleep(1100);
  await run({ file: undefined }, () => true);
  await run({}, () => true);
  expect(delivered.sort()).toEqual(
    posts(230)
      .map(({ url }) => url)
      .sort(),
  );
});

test("an agent that follows the skill keeps apart two APIs that use one id", async () => {
  const { call, write } = await connect();
  const { code } = blocksOf(SKILL).find((block) => block.code.includes("forum.json"));
  for (const site of ["forum", "shop"]) {
    write(`${site}.json`, [{ id: 1, title: `News of the ${site}` }]);
    const step = JSON.parse(code.replaceAll("forum", site));
    const { batch, new: fresh } = await call(step.name, step.arguments);
    expect(fresh).toMatchObject([{ title: `News of the ${site}` }]);
    await call("seen_commit", { batch, surfaced: [1] });
  }
});

test("docs/agents.md works as written, and lists every tool", async () => {
  const box = await follow(blocksOf(DOCS));
  expect(freshTitles(box)).toEqual(["Version 2.0 is out"]);
  expect(existsSync(box.path(".claude/skills/seen-tracker/SKILL.md"))).toBe(true);
  expect(DOCS.match(/(?<=^\| `)seen_\w+/gm)).toEqual(box.agent.tools.map(({ name }) => name));
});
