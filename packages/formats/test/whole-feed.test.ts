import { expect, test } from "vitest";
import { readFeed } from "../src/index.ts";

const FEED =
  "<rss><channel><link>https://a.example/</link><item><link>https://a.example/1</link></item></channel></rss>";

test.each([Buffer.from(FEED), new Response(FEED)])("a feed's entries come with their source (%#)", async (feed) => {
  const entries = [{ url: "https://a.example/1", source_id: "https://a.example/" }];
  expect(await readFeed(feed)).toEqual({ entries, invalid: [] });
});

test.each([
  [new Response(FEED, { status: 503 }), "answered 503"],
  [new Response(""), "is empty"],
  [new Response('[{"url":"https://a.example/1"}]'), "no JSON Feed"],
])("a failed download is an error (%#)", async (response, message) => {
  await expect(readFeed(response)).rejects.toThrow(message);
});
