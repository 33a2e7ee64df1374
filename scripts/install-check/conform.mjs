// The conformance suite on JSONL and SQLite, for a runtime that has no test runner of ours.
import { writeFileSync } from "node:fs";
import { conformance } from "@seen/conformance";

const BACKENDS = { jsonl: "{ dir }", sqlite: '{ path: dir + "/seen.db" }' };
const checks = [];
for (const [name, options] of Object.entries(BACKENDS)) {
  const factory = new URL(`${name}-factory.mjs`, import.meta.url);
  writeFileSync(factory, `import { ${name} } from "@seen/${name}"; export default ({ dir }) => ${name}(${options});`);
  conformance({ factory, processes: false, describe: (_, body) => body(), it: (_, check) => checks.push(check) });
}
for (const check of checks) await check();
console.log(checks.length);
