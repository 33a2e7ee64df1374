import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { shellSandbox } from "../../test/support/shell.ts";
import { example, feed, startSite } from "./site.ts";

/** A chat with editable messages. `refuse` may give a status and headers in place of taking a request. */
async function bot() {
  const chat = { messages: new Map(), requests: [], refuse: () => undefined };
  const server = createServer(async (request, response) => {
    const [, channel, , edited] = request.url.split(/[/?]/);
    const text = (await json(request)).content.replace(/ https:.*/, "");
    const id = edited ?? String(chat.requests.push({ channel, text, at: performance.now() }));
    const refusal = chat.refuse(channel, text) ?? (edited && !chat.messages.has(id) && [404]);
    if (refusal) return response.writeHead(...refusal).end();
    chat.messages.set(id, `${channel}: ${text}`);
    response.end(JSON.stringify({ id }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  const site = await startSite();
  const hooks = `http://127.0.0.1:${server.address().port}`;
  const box = shellSandbox({
    FEED_URL: site.url("/feed"),
    NEWS_WEBHOOK_URL: `${hooks}/news`,
    TEAM_WEBHOOK_URL: `${hooks}/team`,
  });
  const tick = (page) => {
    site.pages["/feed"] = page;
    return box.run([example("two-channels/post-feed.sh")]);
  };
  return { chat, box, tick, shown: () => [...chat.messages.values()] };
}

test("a channel that is down catches up, and the other gets no repeat", async () => {
  const { chat, tick, shown } = await bot();
  chat.refuse = (channel) => (channel === "news" ? [503] : undefined);
  expect(await tick(feed("b", "a"))).toMatchObject({ status: 3, stderr: expect.stringContaining("HTTP 503") });
  chat.refuse = () => undefined;
  expect(await tick(feed())).toMatchObject({ status: 0, stderr: "" });
  expect(shown()).toEqual(["team: a", "team: b", "news: a", "news: b"]);
});

test("a 429 is waited out for as long as it asks", async () => {
  const { chat, tick, shown } = await bot();
  chat.refuse = () => (chat.requests.length === 1 ? [429, { "Retry-After": "1" }] : undefined);
  expect((await tick(feed("a"))).status).toBe(0);
  expect(shown()).toEqual(["team: a", "news: a"]);
  expect(chat.requests[2].at - chat.requests[0].at).toBeGreaterThan(990);
});

test("an entry that gets a 400 is given up, and not sent again", async () => {
  const { chat, box, tick, shown } = await bot();
  chat.refuse = (_channel, text) => (text === "bad" ? [400] : undefined);
  for (const status of [3, 0]) expect((await tick(feed("good", "bad"))).status).toBe(status);
  expect([shown(), chat.requests.length]).toEqual([["news: good", "team: good"], 4]);
  expect(box.ok(["pending", "two-channels"])).toMatch(/given up.*HTTP 400/);
});

test("an update edits each channel's message, or posts anew if that was deleted", async () => {
  const { chat, tick, shown } = await bot();
  const titled = (title) => feed("a").replace("<title>a", `<title>${title}`);
  for (const title of ["first", "second", '"$(third)"']) await tick(titled(title));
  expect(shown()).toEqual(['news: "$(third)"', 'team: "$(third)"']);
  chat.messages.delete("1");
  for (const title of ["fourth", "fifth"]) await tick(titled(title));
  expect(shown()).toEqual(["team: fifth", "news: fifth"]);
});
