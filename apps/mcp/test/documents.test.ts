import { copyFileSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { lines, ROOT } from "../../../test/support/sandbox.ts";
import { shellSandbox } from "../../../test/support/shell.ts";
import { connect } from "./agent.ts";

const SKILL = readFileSync(join(ROOT, "skills/seen-tracker/SKILL.md"), "utf8");
const DOCS = readFileSync(join(ROOT, "docs/agents.md"), "utf8");

const blocksOf = (markdown) =>
  Array.from(markdown.matchAll(/^```(\w*)\n(.*?)^```/gms), ([, language, code]) => ({ language, code }));

/** Follows blocks in order: shell commands, a client's config, tool calls, and the results shown after them. */
async function follow(blocks) {
  const box = shellSandbox();
  copyFileSync(join(ROOT, "examples/feed.xml"), box.path("feed.xml"));
  symlinkSync(join(ROOT, "skills"), join(box.bin, "skills"));
  let agent = null;
  let result = null;
  let batch = "";
  const filled = (text) =>
    text.replaceAll("/path/to/project", box.dir).replaceAll("/path/to/seen", box.bin).replaceAll("BATCH", batch);
  for (const { language, code } of blocks) {
    if (language === "sh") {
      const { status, stderr } = await box.run(["bash", "-euo", "pipefail", "-c", filled(code)]);
      expect(status, code + stderr).toBe(0);
      continue;
    }
    for (const text of code.startsWith("{\n") ? [code] : lines(code)) {
      const value = JSON.parse(filled(text));
      if (value.mcpServers) agent = await connect(box, { server: value.mcpServers.seen });
      else if (value.arguments) {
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

test("docs/agents.md works as written, and lists every tool", async () => {
  const box = await follow(blocksOf(DOCS));
  expect(freshTitles(box)).toEqual(["Version 2.0 is out"]);
  expect(existsSync(box.path(".claude/skills/seen-tracker/SKILL.md"))).toBe(true);
  expect(DOCS.match(/(?<=^\| `)seen_\w+/gm)).toEqual(box.agent.tools.map(({ name }) => name));
});
