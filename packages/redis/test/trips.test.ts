import { expect, test } from "vitest";
import { open, server } from "./servers.ts";

const known = Array.from({ length: 18 }, (_, at) => `known-${at}`);

test.each([
  ["isNew", 1, (seen) => seen.isNew("job", "fresh")],
  ["markSurfaced of a new item", 1, (seen) => seen.markSurfaced("job", "fresh")],
  ["once, the first time", 2, (seen) => seen.once("job", "fresh", () => {})],
  ["once, a repeat", 1, (seen) => seen.once("job", "event", () => {})],
  ["process with nothing fresh", 1, (seen) => seen.process("job", known, () => {})],
  ["process with 2 of 20 fresh", 4, (seen) => seen.process("job", [...known, "a", "b"], () => {})],
])("%s takes at most %i round trips", async (_, most, call) => {
  const db = await server();
  const seen = open(db.url);
  await seen.process("job", known, () => {});
  await seen.once("job", "event", () => {});
  const requests = async () => Number(/total_reads_processed:(\d+)/.exec(await db.call("INFO", "stats"))[1]);
  const before = await requests();
  await call(seen);
  // Asking is a request too.
  expect((await requests()) - before - 1).toSatisfy((trips) => trips >= 1 && trips <= most);
});
