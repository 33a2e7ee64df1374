import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { Tracker } from "../packages/core/src/tracker.ts";
import { lines, ROOT, sandbox } from "./support/sandbox.ts";
import { LAUNCHER } from "./support/shell.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const blocks = (path, language) =>
  Array.from(read(path).matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, "gm")), ([, code]) => code);
const PAGES = readdirSync(join(ROOT, "docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

const programs = ["README.md", "docs/library.md"].flatMap((page) =>
  blocks(page, "js").map((code, at) => [page, at + 1, code]),
);

it.each(programs)("%s: program %i prints what its comments say", (_page, _number, code) => {
  const { dir, path } = sandbox();
  mkdirSync(path("node_modules"));
  symlinkSync(join(ROOT, "packages"), path("node_modules/@seen"));
  writeFileSync(path("example.mjs"), code);
  const printed = execFileSync(process.execPath, ["example.mjs"], { cwd: dir, encoding: "utf8", stdio: "pipe" });
  expect(lines(printed)).toEqual(code.match(/(?<=console\.log.*; \/\/ ).*/g));
});

it("the README's commands do what they say", () => {
  const { dir, path, env } = sandbox();
  symlinkSync(join(ROOT, "examples"), path("examples"));
  writeFileSync(path("seen"), LAUNCHER, { mode: 0o755 });
  const printed = execFileSync("sh", ["-ec", blocks("README.md", "sh")[0]], {
    cwd: dir,
    env,
    encoding: "utf8",
    stdio: "pipe",
  });
  expect(lines(printed)).toEqual([
    "Queues without surprises",
    "Version 2.0 is out",
    "Hello, world",
    "https://blog.example/hello is already seen",
    expect.stringContaining("MATCHED BY"),
    expect.stringContaining("Hello, world"),
  ]);
});

it("the README lists every page, and every link leads somewhere", () => {
  for (const page of PAGES) expect(read("README.md")).toContain(`(${page})`);
  for (const page of ["README.md", "CONTRIBUTING.md", ...PAGES]) {
    const targets = read(page).match(/(?<=\]\()(?!https?:)[^)#]+/g) ?? [];
    expect(
      targets.filter((target) => !existsSync(join(ROOT, dirname(page), target))),
      page,
    ).toEqual([]);
  }
});

const INTERNAL = ["constructor", "service"];

it("library.md has every method of the tracker", () => {
  const methods = Object.getOwnPropertyNames(Tracker.prototype).filter((name) => !INTERNAL.includes(name));
  expect(methods.filter((name) => !new RegExp(`[.\`]${name}[(\`]`).test(read("docs/library.md")))).toEqual([]);
});

it("errors.md has every error and warning code, and no other", () => {
  const codes = (text, pattern) => [...new Set(text.match(pattern))].sort();
  const source = read("packages/core/src/errors.ts") + read("packages/core/src/warnings.ts");
  expect(codes(read("docs/errors.md"), /(?<=^\| `)\w+/gm)).toEqual(codes(source, /(?<=(?:\||Code =)\s+")\w+/g));
});
