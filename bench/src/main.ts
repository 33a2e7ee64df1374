// Usage: pnpm bench [--quick] [--write] [PART…]. --write puts the table of targets into docs/performance.md.
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { once, queue } from "./acting.ts";
import { features } from "./features.ts";
import { fleet } from "./fleet.ts";
import { files, memory, urls } from "./footprint.ts";
import { growth } from "./growth.ts";
import { field, shapes, sizes } from "./matrix.ts";
import { million } from "./million.ts";
import { postgresLarge, postgresSmall } from "./postgres.ts";
import { markdown } from "./report.ts";
import { type Result, resultTable } from "./result.ts";
import { batches, bodies, commands, together } from "./targets.ts";

const COMPARISONS = {
  targets: { batches, together, once, queue, bodies, commands },
  footprint: { files, urls, memory },
  postgres: { postgresSmall, postgresLarge },
};
const TABLES = { features, field, sizes, shapes, growth, million, fleet };

const args = process.argv.slice(2);
const chosen = args.filter((arg) => !arg.startsWith("--"));
const parts = [
  ...Object.entries(COMPARISONS).flatMap(([group, members]) => [group, ...Object.keys(members)]),
  ...Object.keys(TABLES),
];
if (chosen.some((name) => !parts.includes(name))) throw new Error(`The parts are: ${parts.join(", ")}`);
const wanted = (...names: string[]): boolean => chosen.length === 0 || names.some((name) => chosen.includes(name));

console.log(
  `Node ${process.version}, ${process.platform} ${process.arch}, ${availableParallelism()} x ${cpus()[0]?.model}`,
);
for (const [group, members] of Object.entries(COMPARISONS)) {
  const results: Result[] = [];
  for (const [name, measure] of Object.entries(members)) {
    if (wanted(group, name)) for await (const result of measure()) results.push(result);
  }
  if (results.length === 0) continue;
  const table = markdown(resultTable(results));
  console.log(`\n## ${group}\n\n${table}`);
  if (group !== "targets" || !wanted(group) || !args.includes("--write")) continue;
  const page = join(import.meta.dirname, "../../docs/performance.md");
  writeFileSync(page, readFileSync(page, "utf8").replace(/(?<=<!-- targets -->\n\n)(\|.*\n)*/, table));
}
for (const [name, measure] of Object.entries(TABLES)) {
  if (wanted(name)) console.log(`\n## ${name}\n\n${markdown(await measure())}`);
}
