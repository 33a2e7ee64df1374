import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { conformance } from "../dist/index.js";

/** Runs the one check whose name has these words. */
function check(words, options) {
  const found = [];
  const it = (name, run) => name.includes(words) && found.push(run);
  const factory = new URL("factories/broken.js", import.meta.url);
  conformance({ describe: (_, body) => body(), it, factory, options });
  expect(found).toHaveLength(1);
  return found[0]();
}

test.each([
  ["prunes fingerprints too", false, ["prune drops a record", "a marked item is known", "agree with the reference"]],
  ["never rewrites a pending row", false, ["rows are set", "a claim commits some items"]],
  ["cuts fingerprints at 56 characters", false, ["fingerprints of every width"]],
  ["drops fingerprints without a record", false, ["added without a record", "every check keeps a first hash"]],
  [
    "keeps no pending items",
    false,
    ["rows are set", "a failed item comes back", "agree with the reference", "no delivery of edits"],
  ],
  ["keeps no facts", false, ["rows are set", "the previous values", "a source is met", "gone delivers a leaving"]],
  ["never deletes a row", false, ["rows are set", "not once they are recorded"]],
  ["lists rows by name", false, ["listed by rank", "a backlog of several pages"]],
  ["lists rows in a language's order", false, ["listed by rank"]],
  ["parses its rows", false, ["a row comes back byte for byte"]],
  ["pages rows by their position", false, ["a listing misses no row"]],
  ["ignores a page's limit", false, ["a page keeps to its limit"]],
  ["starts a page after the whole rank", false, ["a page keeps to its limit", "a listing misses no row"]],
  ["never says that more rows follow", false, ["a page keeps to its limit", "a backlog of several pages"]],
  ["gives an update no page", false, ["an update gets the page"]],
  [
    "leaves rows out of their slots",
    false,
    ["a row's name is found", "another run holds is busy", "no delivery of flips"],
  ],
  ["finds a row under its first slot only", false, ["a row's name is found"]],
  ["leaves a deleted row in its slots", false, ["a deleted row leaves its slots"]],
  ["counts rows as fingerprints", false, ["a row's name is no entry"]],
  ["parses its bodies", false, ["bodies come back"]],
  ["cuts bodies at 16 MiB", false, ["bodies come back"]],
  ["loses a body when its row is rewritten", false, ["a body stays"]],
  ["keeps the body of a deleted row", false, ["a body goes with its row"]],
  ["takes an update that expects nothing for a first one", false, ["expects nothing"]],
  ["trusts what is expected", false, ["expects another header", "comes of a wrong expectation"]],
  ["compares only the rows with what is expected", false, ["expects another header"]],
  ["stops when what is expected calls for no change", false, ["comes of a wrong expectation"]],
  ["repeats an update that expected the real state", false, ["is applied once"]],
  ["finds no records when asked for them", false, ["gives them all"]],
  ["ignores clear", false, ["clear drops everything"]],
  [
    "reads and writes in two steps",
    false,
    [
      "an update is atomic",
      "updates of one row",
      "a write to its slots",
      "marks at one moment",
      "claims at one moment",
    ],
  ],
  ["sorts its records", false, ["keep the order in which", "list gives records oldest first"]],
  ["shares one store among consumers", false, ["consumers never affect"]],
  ["answers from a cache", true, ["a long-lived tracker"]],
  ["acknowledges before it writes", true, ["kill -9 during mark"]],
  ["lives in one process", false, ["the acceptance test", "overlapping runs"]],
])("a backend that %s fails the checks for that, and not an unrelated one", async (fault, onDisk, failing) => {
  for (const words of failing) {
    await expect(check(words, { fault, onDisk }), words).rejects.toMatchObject({ code: "ERR_ASSERTION" });
  }
  await check("a store without state is empty", { fault, onDisk });
});

test("the suite runs under node:test", () => {
  const program = `
    import { describe, it } from "node:test";
    import { conformance } from "@seen/conformance";
    conformance({ describe, it, factory: "factories/memory.js", processes: false });`;
  const args = ["--test-reporter=tap", "--input-type=module", "--eval", program];
  const { status, stdout } = spawnSync(process.execPath, args, { cwd: import.meta.dirname, encoding: "utf8" });
  expect(stdout).toMatch(/# pass \d\d+\n# fail 0/);
  expect(status).toBe(0);
});
