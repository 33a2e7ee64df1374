import { expect, test } from "vitest";
import { connect, post, posts } from "./agent.ts";

const consumer = "digest";
const KEYWORDS = { string: ["enum"], array: ["items"], object: ["properties", "required"] };

/** Where a schema leaves what OpenAI, Gemini and Claude have in common. */
function faultsOf(schema, path) {
  const { type, description, ...rest } = schema;
  if (schema.anyOf) {
    return Object.keys(schema).length > 1
      ? [`${path}: beside anyOf`]
      : schema.anyOf.flatMap((one) => faultsOf(one, path));
  }
  const faults = Object.keys(rest).filter((keyword) => !KEYWORDS[type]?.includes(keyword));
  if (typeof type !== "string") faults.push("no single type");
  if (type === "array" && !schema.items) faults.push("no items");
  if (type === "object" && Object.keys(schema.properties ?? {}).length === 0) faults.push("no properties");
  const inner = Object.entries(schema.items ? { items: schema.items } : (schema.properties ?? {}));
  return [
    ...faults.map((fault) => `${path}: ${fault}`),
    ...inner.flatMap(([name, one]) => faultsOf(one, `${path}.${name}`)),
  ];
}

test("the advertised arguments use only what every provider takes", async () => {
  const { tools } = await connect();
  expect(faultsOf({ type: "object", additionalProperties: {} }, "open")).toHaveLength(2);
  expect(tools.flatMap(({ name, inputSchema }) => faultsOf(inputSchema, name))).toEqual([]);
  expect(new Set(tools.map(({ inputSchema }) => inputSchema.type))).toEqual(new Set(["object"]));
  expect(JSON.stringify(tools)).not.toMatch(/propertyNames|"additionalProperties":\{\}|\$ref/);
});

test("an object, a list or a number sent as JSON text is read as that", async () => {
  const { call, write, records } = await connect();
  const text = JSON.stringify;
  const { batch } = await call("seen_filter", { consumer, items: text(posts(3)), limit: "2", claim: null });
  await call("seen_commit", { batch, surfaced: "[1]", declined: ["2"], metadata: text({ run: 7 }) });
  expect(records(consumer)).toMatchObject([{ key: post(1).url, metadata: { run: 7 } }, { key: post(2).url }]);
  expect((await call("seen_is_new", { consumer, item: text(post(1)) })).is_new).toBe(false);
  for (const items of [posts(2).map((one) => text(one)), [text(posts(2))]])
    expect(await call("seen_filter", { consumer, items })).toMatchObject({ new: [], already_seen: 2 });

  write("a.json", '[{"shop": "x", "sku": 12345678901234567891}]');
  await call("seen_mark", { consumer, file: text(["a.json"]), fields: text({ key: ["shop", "sku"] }) });
  const again = { consumer, items: ['{"shop": "x", "sku": 12345678901234567891}'], fields: { key: '["shop","sku"]' } };
  expect((await call("seen_filter", again)).already_seen).toBe(1);
});

test("broken JSON is refused, and other text in brackets is a key", async () => {
  const { call, failure } = await connect();
  expect(await failure("seen_is_new", { consumer, item: '{"url": "https://blog.ex' })).toContain("looks like JSON");
  expect(await failure("seen_mark", { consumer, items: ["{'key': 'a'}"] })).toContain("looks like JSON");
  expect(await failure("seen_is_new", { consumer, item: '["a"]' })).toContain("item");
  const keys = ["[Update] Roads reopen", "{3F2504E0-4F89}", "123", "null", '"We will win"'];
  expect((await call("seen_filter", { consumer, items: keys })).new.map(({ key }) => key)).toEqual(keys);
});
