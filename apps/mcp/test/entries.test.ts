import { expect, test } from "vitest";
import { connect, post, posts } from "./agent.ts";

const consumer = "digest";
const claim = "15m";

test.each([undefined, claim])("an entry without a title shows its sentences first (claim: %s)", async (claim) => {
  const { call, write } = await connect();
  const references = Array.from({ length: 30 }, (_, n) => `https://vendor.example/advisories/${n}`);
  const descriptions = [{ value: "The mail server runs any command as root." }];
  write("poll.json", [{ cve: { id: "CVE-1", severity: "HIGH", references, descriptions } }]);
  const [entry] = (await call("seen_filter", { consumer, file: "poll.json", fields: { key: "cve.id" }, claim })).new;
  expect(entry.excerpt).toMatch(/^value: The mail server runs any command as root\.; severity: HIGH; references: .*…$/);
  expect(entry.excerpt).toHaveLength(401);
});

test("an excerpt is one short line, whatever the item holds, and leaves room for short fields", async () => {
  const { call, write } = await connect();
  const content = `<p>Sold\nout \u001b[2J\u202e again</p>${" and again".repeat(50_000)}`;
  write("poll.json", `[{"id": 1, "content": ${JSON.stringify(content)}, "price": 12345678901234567893}]`);
  const [{ excerpt }] = (await call("seen_filter", { consumer, file: "poll.json", claim })).new;
  expect(excerpt).toMatch(/^content: Sold out [ -~]{200,300}…; price: 12345678901234567893$/);
});

test("only an untitled item with more to show has an excerpt, also among the pending", async () => {
  const { call } = await connect();
  const items = [post(1, { price: 1 }), post(2).url, { url: post(3).url }, { url: post(4).url, price: 4 }];
  const expected = [undefined, undefined, undefined, "price: 4"];
  expect((await call("seen_filter", { consumer, items, claim })).new.map(({ excerpt }) => excerpt)).toEqual(expected);
  expect((await call("seen_pending", { consumer })).pending.map(({ excerpt }) => excerpt)).toEqual(expected);
});

test("every page of a brief batch lists a first attempt by its number, title and URL alone", async () => {
  const { call } = await connect();
  const first = await call("seen_filter", { consumer, items: posts(103), claim, brief: true });
  const second = await call("seen_filter", { cursor: first.cursor });
  expect([...first.new, ...second.new]).toEqual(posts(103).map((item, at) => ({ n: at + 1, ...item })));
  expect(Date.parse(second.held_until)).toBeGreaterThan(Date.parse(first.held_until));
});
