// Usage: pnpm bench [--quick] [--write] [PART…]. --write puts the tables and the chart into docs/.
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { fleet } from "./fleet.ts";
import { growth } from "./growth.ts";
import { fieldTable, shapes, sizes } from "./matrix.ts";
import { million } from "./million.ts";
import { chart, markdown, type Table } from "./report.ts";
import { barsOf, fullField, type Result, TARGETS, targetTable } from "./targets.ts";

const OTHERS = { sizes, shapes, growth, million, fleet };
const args = process.argv.slice(2);
const chosen = args.filter((arg) => !arg.startsWith("--"));
const parts = ["targets", ...Object.keys(TARGETS), ...Object.keys(OTHERS)];
if (chosen.some((name) => !parts.includes(name))) throw new Error(`The parts are: ${parts.join(", ")}`);
const wanted = (...names: string[]): boolean => chosen.length === 0 || names.some((name) => chosen.includes(name));
const docs = join(import.meta.dirname, "../../docs");

function show(name: string, table: Table): void {
  console.log(`\n## ${name}\n\n${markdown(table)}`);
  if (!args.includes("--write")) return;
  const page = join(docs, "performance.md");
  const place = new RegExp(`(?<=<!-- ${name} -->\\n\\n)(\\|.*\\n)*`);
  writeFileSync(page, readFileSync(page, "utf8").replace(place, markdown(table)));
}

console.log(
  `Node ${process.version}, ${process.platform} ${process.arch}, ${availableParallelism()} x ${cpus()[0]?.model}`,
);
const results: Result[] = [];
for (const [name, measure] of Object.entries(TARGETS)) {
  if (wanted("targets", name)) for await (const result of measure()) results.push(result);
}
if (results.length > 0) show(wanted("targets") ? "targets" : "some targets", targetTable(results));
if (fullField.length > 0) show("field", fieldTable(fullField));
if (wanted("targets") && args.includes("--write")) writeFileSync(join(docs, "performance.svg"), chart(barsOf(results)));
for (const [name, measure] of Object.entries(OTHERS)) if (wanted(name)) show(name, await measure());
