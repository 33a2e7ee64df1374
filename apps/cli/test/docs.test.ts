import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { FEED, project, ROOT, toJsonl, useRedis } from "./support.ts";

const redis = useRedis();
const pageOf = (name) => readFileSync(join(ROOT, "docs", name), "utf8");
const blocks = (page, language) =>
  Array.from(page.matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, "gm")), ([, code]) => code);
const flagsIn = (text) => [...new Set(text.match(/(?<![\w-])--[a-z][a-z-]*[a-z]/g))];

/** The files that the pages' examples name. `curl` gives the feed, so nothing is requested. */
function reader() {
  const box = project({ REDIS_URL: redis.url });
  const url = "https://blog.example/hello";
  box.write("feed.xml", readFileSync(FEED, "utf8"));
  box.write("bin/curl", "#!/bin/sh\ncat feed.xml\n", 0o755);
  box.write("kev.json", { vulnerabilities: [{ cveID: "CVE-2026-1234" }] });
  box.write("export.csv", "Name,E-mail\nAda,ada@example.com\n");
  box.write("posted.json", [url]);
  box.write("seen_ids.json", [hash("md5", url)]);
  return box;
}

function runExamples(box, name) {
  const examples = blocks(pageOf(name), "sh");
  expect(examples).not.toEqual([]);
  for (const example of examples) {
    const { status, stdout, stderr } = box.sh(example);
    expect(status, `${example}\n${stderr}`).toBe(0);
    // Comment lines are what the example prints.
    const shown = example.match(/(?<=^# ).*\n/gm);
    if (shown) expect(stdout).toBe(shown.join(""));
  }
}

it.each(["cli.md", "inputs.md", "settings.md"])("the examples of %s run, and print what they show", (name) => {
  runExamples(reader(), name);
});

it("the examples of import.md run", () => {
  const box = reader();
  box.write(".state/feed-watcher/blog.jsonl", toJsonl([{ item_url: "https://blog.example/hello", item_id: "101" }]));
  box.write("cars.json", { 4417: { price: 28000 } });
  box.write("listings.json", [{ id: 4417, price: 26000 }]);
  runExamples(box, "import.md");
});

it("the examples of backends.md run", () => {
  const box = reader();
  box.ok(["mark", "news", FEED]);
  runExamples(box, "backends.md");
});

it.each(["config.md", "same-story.md"])("the config that %s shows is valid", (name) => {
  const box = project();
  box.write("seen.config.json", blocks(pageOf(name), "json")[0]);
  expect(box.seen(["key", "k"])).toMatchObject({ status: 0, stderr: "" });
});

it("cli.md has a section for each command with each of its flags, and no page has a flag that does not exist", () => {
  const box = project();
  const help = box.ok(["--help"]);
  const [general, ...sections] = pageOf("cli.md").split(/^### (?=`seen )/m);
  const commands = help.split(/^(?:COMMANDS|SETTINGS)\b/m)[1].match(/(?<=^ {2})\S+/gm);
  expect(sections.map((section) => /^`seen ([\w-]+)/.exec(section)[1]).sort()).toEqual(commands.toSorted());

  const known = new Set([...flagsIn(help), "--version", "--no"]);
  for (const name of commands) {
    const usage = box.ok([name, "--help"]);
    const options = usage.match(/^ {2}--.*/gm).join("\n");
    const section = sections.find((text) => new RegExp(`^\`seen ${name}[ \`]`).test(text));
    expect(section).toContain(`\`${/^Usage: (.*)/.exec(usage)[1].trim()}\``);
    const documented = flagsIn(`--help ${general} ${section} ${pageOf("settings.md")}`);
    expect(documented, name).toEqual(expect.arrayContaining(flagsIn(options)));
    for (const flag of flagsIn(options)) known.add(flag);
  }
  for (const name of ["cli.md", "settings.md", "config.md", "backends.md", "import.md", "inputs.md", "same-story.md"]) {
    // Flags of other programs stand after those programs' names.
    const text = pageOf(name).replace(/(curl|node) [^|`\n]*/g, "");
    expect(
      flagsIn(text).filter((flag) => !known.has(flag)),
      name,
    ).toEqual([]);
  }
});
