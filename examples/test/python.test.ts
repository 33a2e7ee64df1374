import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { shellSandbox } from "../../test/support/shell.ts";
import { example } from "./site.ts";

test("the Python digest records entries only once they are delivered, and reports later edits", async () => {
  const { run, path } = shellSandbox();
  copyFileSync(example("config/seen.config.json"), path("seen.config.json"));
  const digest = async (text) => {
    writeFileSync(path("kev.json"), text);
    return (await run(["python3", example("python/cve_digest.py"), "kev.json", "outbox"])).status;
  };
  const catalog = (shortDescription, ...more) =>
    JSON.stringify({ vulnerabilities: [{ cveID: "CVE-1", vulnerabilityName: "Overflow", shortDescription }, ...more] });

  expect(await digest(catalog("Minor")), "there is no outbox yet").toBe(1);
  mkdirSync(path("outbox"));
  expect(await digest(catalog("Minor").slice(0, -2))).toBe(2);
  expect(await digest(catalog("Minor"))).toBe(0);
  expect(await digest(catalog("Minor"))).toBe(0);
  expect(await digest(catalog("Severe", { cveID: true }))).toBe(3);

  const delivered = readdirSync(path("outbox"))
    .sort()
    .map((name) => readFileSync(path("outbox", name), "utf8"));
  expect(delivered).toEqual(["- new: CVE-1 Overflow\n", "- updated: CVE-1 Overflow\n"]);
  expect(existsSync(path(".state/seen.db"))).toBe(true);
});
