import { expect, onTestFinished, test, vi } from "vitest";
import { parseDuration } from "../src/app.ts";
import { createTracker, memory, SeenError } from "../src/index.ts";
import { intercepted, post, posts, tracked } from "./tracker-rig.ts";

const withCode = (code, words = "") => expect.objectContaining({ code, message: expect.stringContaining(words) });

test.each([
  ["250ms", 250],
  ["1.5s", 1500],
  ["2 m", 120_000],
  ["1h", 3.6e6],
  ["30d", 2.592e9],
  ["1w", 6.048e8],
  ["1y", 3.1536e10],
])("the duration %s is %d ms", (text, milliseconds) => expect(parseDuration(text)).toBe(milliseconds));

test.each(["30", "1M", "0s", "0.0d", "-1d", "1e3s", "d", "", "1d2h"])("%j is no duration", (text) => {
  expect(() => parseDuration(text)).toThrow(withCode("invalid_settings", "with a unit"));
});

test.each([
  [{ kep: 5 }, "kep is not a setting"],
  [{ keep: -1 }, "keep must be 0 or more"],
  [{ maxAge: 30 }, "maxAge must be a duration"],
  [{ updates: "all" }, "updates must be"],
  [{ fields: { link: "x" } }, "fields.link is not a setting"],
  [{ consumers: { news: { keep: 1.5 } } }, '"news": keep must be a whole number'],
  [{ backend: "jsonl" }, "A backend is needed"],
])("the options %j are refused, naming the field", (options, words) => {
  expect(() => tracked(options)).toThrow(withCode("invalid_settings", words));
});

test("a call's own options are checked before anything is written", async () => {
  const { seen, backend } = tracked({ delivery: "at-most-once" });
  const calls = [
    () => seen.prune("c", { maxAge: "30" }),
    () => seen.claim("c", posts("a"), { lease: 60 }),
    () => seen.process("c", posts("a"), () => {}, { concurrency: 0 }),
    () => seen.process("c", posts("a"), { limit: 1 }),
    () => seen.list("c", { since: "yesterday" }),
  ];
  for (const call of calls) await expect(call()).rejects.toEqual(withCode("invalid_settings"));
  expect(await backend.consumers()).toEqual([]);
});

test("a misspelt limit cannot make prune forget by the default one", async () => {
  const { seen } = tracked();
  await expect(seen.prune("c", { kep: 5000, forget: true })).rejects.toEqual(withCode("invalid_settings", "kep"));
});

test.each(["", "../x", ".hidden", "-a", "a b", "a\n", "a".repeat(65), undefined])(
  "%j is no consumer name",
  async (name) => {
    await expect(tracked().seen.isNew(name, "k")).rejects.toEqual(withCode("invalid_consumer"));
  },
);

test("a consumer's own backend and settings win, and fields merge role by role", async () => {
  const own = memory();
  const consumers = { special: { backend: own, keep: 2, fields: { title: "name", key: undefined } } };
  const { seen, backend } = tracked({ keep: 9, updates: "latest", fields: { key: "sku" }, consumers });
  expect(seen.settingsOf("special")).toEqual({ keep: 2, updates: "latest", fields: { key: "sku", title: "name" } });
  for (const name of ["special", "constructor"]) await seen.markSurfaced(name, { sku: 1, name: "One" });
  expect([await own.consumers(), await backend.consumers()]).toEqual([["special"], ["constructor"]]);
  expect(await seen.consumers()).toEqual(["constructor", "special"]);
});

test("a closed tracker refuses work, and does not open its backend again", async () => {
  const { seen } = tracked();
  await seen.close();
  await expect(seen.isNew("c", "k")).rejects.toEqual(withCode("tracker_closed"));
  await expect(seen.consumers()).rejects.toEqual(withCode("tracker_closed"));
});

test("warnings go to standard error by default", async () => {
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  await createTracker({ backend: memory() }).isNew("c", "k");
  expect(write.mock.calls).toEqual([[expect.stringMatching(/^seen: warning \(state_initialized\): .*"c".*\n$/)]]);
});

test("a failed write reaches the caller, and the next one can succeed", async () => {
  const failure = new SeenError("write_failed", "The disk is full.");
  const { seen } = tracked({ backend: intercepted(memory(), vi.fn().mockRejectedValueOnce(failure)) });
  await expect(seen.markSurfaced("c", post("a"))).rejects.toBe(failure);
  expect((await seen.markSurfaced("c", post("a"))).new).toBe(1);
});

test("a failed automatic prune is a warning, since the items are recorded", async () => {
  const before = vi.fn().mockResolvedValueOnce(undefined).mockRejectedValue(new Error("no room"));
  const { seen, warnings } = tracked({ backend: intercepted(memory(), before), keep: 1 });
  expect((await seen.markSurfaced("c", posts("a", "b"))).new).toBe(2);
  expect(warnings.at(-1)).toEqual(withCode("upkeep_failed", "no room"));
});

test("state that vanishes under a live tracker is damage, not a first run", async () => {
  const store = { ...(await memory().open("c")) };
  const { seen } = tracked({ backend: { ...memory(), open: async () => store } });
  await seen.markSurfaced("c", post("a"));
  Object.assign(store, await memory().open("c"));
  await expect(seen.isNew("c", post("a"))).rejects.toEqual(withCode("store_damaged"));
  await expect(seen.markSurfaced("c", post("b"))).rejects.toEqual(withCode("store_damaged"));
});
