import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { regenerated } from "../scripts/reference.ts";
import { ROOT } from "./support/sandbox.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const formatted = (input, path) =>
  execFileSync(join(ROOT, "node_modules/.bin/biome"), ["format", `--stdin-file-path=${path}`], {
    cwd: ROOT,
    input,
    encoding: "utf8",
  });

it.each(["docs/settings.md", "docs/cli.md"])("%s is up to date; `npm run docs` rewrites it", async (page) => {
  expect(read(page)).toContain("<!-- generated: ");
  await expect(formatted(await regenerated(read(page)), page)).toMatchFileSnapshot(join(ROOT, page));
});

it("Python has each setting and option under the name that settings.md gives", () => {
  const folder = "packages/python/src/seen_tracker";
  const modules = readdirSync(join(ROOT, folder)).filter((name) => name.endsWith(".py"));
  const source = modules.map((name) => read(`${folder}/${name}`)).join("\n");
  const rows = read("docs/settings.md")
    .replace(/ +/g, " ")
    .matchAll(/^\| `[^`]+` \| (?:`--[^`]+` \| )?`(\w+)[^`]*` \| \w/gm);
  const names = Array.from(rows, ([, name]) => name);
  expect(names).toEqual(expect.arrayContaining(["max_attempts", "stop"]));
  expect(names.filter((name) => !new RegExp(`\\b${name}: `).test(source))).toEqual([]);
});

it("every link to a section finds its heading", () => {
  const docs = readdirSync(join(ROOT, "docs"), { recursive: true }).map((name) => `docs/${name}`);
  const readmes = readdirSync(join(ROOT, "packages")).map((name) => `packages/${name}/README.md`);
  const pages = [...docs, ...readmes, "README.md"].filter((path) => path.endsWith(".md"));
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const anchorsIn = (path) =>
    existsSync(join(ROOT, path)) ? (read(path).match(/(?<=^#+ ).*/gm) ?? []).map(anchorOf) : [];
  const broken = pages.flatMap((page) =>
    Array.from(read(page).matchAll(/\]\((?!https?:)([^)#]*)#([^)]+)\)/g))
      .filter(([, file, anchor]) => !anchorsIn(file ? join(dirname(page), file) : page).includes(anchor))
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
