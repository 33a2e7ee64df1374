import fc from "fast-check";
import { expect, it } from "vitest";
import { readItems } from "../src/index.ts";
import { PAUSE } from "../src/text/pauses.ts";
import { rss, values } from "./read.ts";

const items = [1, 2, 3].map((id) => ({ id, title: "Café 😀" }));

it.each([
  ["lines", Buffer.from("é\r\n\r\n😀\r\nlast")],
  ["JSON Lines", Buffer.from(items.map((item) => `${JSON.stringify(item)}\n`).join(""))],
  ["JSON", Buffer.from(JSON.stringify({ items }, null, 1))],
  ["JSON with an item a line", Buffer.from(`[\n${items.map((item) => JSON.stringify(item)).join(",\n")}\n]\n`)],
  [
    "a feed",
    Buffer.from(`<?xml version="1.0" encoding="latin1"?>\n\n${rss("\n<item><guid>é</guid></item>")}`, "latin1"),
  ],
  [
    "a feed after a server's note",
    Buffer.from(`Notice: slow\n<?xml version="1.0"?>${rss("<item><guid>1</guid></item>")}`),
  ],
])("%s gives the same items wherever its source pauses", async (_, bytes) => {
  const whole = await values(bytes);
  expect(whole).not.toEqual([]);
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(bytes.length)), async (cuts) => {
      const edges = [0, ...cuts.toSorted((a, b) => a - b)];
      const paused = edges.flatMap((edge, at) => [bytes.subarray(edge, edges[at + 1]), PAUSE]);
      expect(await values(paused)).toEqual(whole);
    }),
    { seed: 1 },
  );
});

it("gives what a silent source has sent, and stops without waiting for it", async () => {
  async function* silent(): AsyncGenerator<Uint8Array> {
    yield Buffer.from("a\nb\nunfinis");
    await new Promise(() => {});
  }
  const chunks = readItems(silent());
  expect((await chunks.next()).value).toMatchObject({ items: [{ value: "a" }, { value: "b" }] });
  expect(await chunks.return(undefined)).toMatchObject({ done: true });
});
