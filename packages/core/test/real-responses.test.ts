import { once } from "node:events";
import { createServer, get } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { keyed, tracked } from "./tracker-rig.ts";

const CLIENTS = { fetch, "node:http": (url) => new Promise((resolve) => get(url, { agent: false }, resolve)) };

/** Its bodies never end, so a reply is closed only if its client lets go of it. */
async function receiver(status, headers = {}) {
  const closed = [];
  const server = createServer((_request, reply) => {
    closed.push(once(reply, "close"));
    reply.writeHead(status, headers).write("x".repeat(20_000));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/`, closed };
}

test.each(Object.keys(CLIENTS))("the status and Retry-After of %s are read", async (client) => {
  const { seen, clock } = tracked();
  const urls = { a: await receiver(200), b: await receiver(500), c: await receiver(429, { "Retry-After": "90" }) };
  const { done } = await seen.process("c", keyed(..."abc"), ({ key }) => CLIENTS[client](urls[key].url));
  expect(done).toEqual(keyed("a"));
  expect(await seen.pending("c")).toMatchObject([
    { attempts: 1, last_error: "HTTP 500" },
    { attempts: 0, next_try: expect.toSatisfy((time) => Date.parse(time) === clock.now + 90_000) },
  ]);
});

test.each([200, 500])("the unread body of a fetch that gave %i holds no connection", async (status) => {
  const { seen } = tracked();
  const { url, closed } = await receiver(status);
  const kept = [];
  const send = async () => kept[kept.push(await fetch(url)) - 1];
  await seen.process("c", keyed("a"), send);
  await seen.process("c", keyed("b"), (_item, { fanOut }) => fanOut(["mail"], send));
  expect(await Promise.all(closed)).toHaveLength(2);
});

test("the body of a node:http response is read to its end", async () => {
  const { url } = await receiver(200);
  const response = await CLIENTS["node:http"](url);
  await tracked().seen.process("c", keyed("a"), () => response);
  expect(response.readableFlowing).toBe(true);
});

test("once leaves a good response for its caller to read", async () => {
  const { value } = await tracked().seen.once("c", "k", () => new Response("receipt"));
  expect(await value.text()).toBe("receipt");
});

test("one failed response among several is a failure", async () => {
  const replies = [200, 502].map((status) => new Response("", { status }));
  const { failed } = await tracked().seen.process("c", keyed("a"), () => replies);
  expect(failed[0].error.message).toBe("HTTP 502");
});
