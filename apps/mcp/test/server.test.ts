import { once } from "node:events";
import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { startPostgres } from "../../../test/support/postgres-server.mjs";
import { startRedis } from "../../../test/support/redis-server.ts";
import { sandbox, scratch, toJsonl } from "../../../test/support/sandbox.ts";
import { codesOf, connect, post, posts } from "./agent.ts";

const consumer = "digest";

test("every tool has typed inputs and outputs, and says what it changes", async () => {
  const { tools } = await connect();
  const having = (hint, value) =>
    tools.filter(({ annotations }) => annotations[hint] === value).map(({ name }) => name);
  expect(having("readOnlyHint", true)).toEqual(["seen_pending", "seen_recent", "seen_why"]);
  expect(having("destructiveHint", true)).toEqual(["seen_forget", "seen_prune"]);
  expect(having("idempotentHint", false)).toEqual(["seen_filter"]);
  expect(having("openWorldHint", false)).toHaveLength(10);
  for (const { outputSchema } of tools) expect(outputSchema.properties).toHaveProperty("warnings");
  const roles = tools[0].inputSchema.properties.fields.properties;
  expect(Object.keys(roles)).toEqual(["key", "url", "id", "title", "content", "date", "media"]);
  expect(roles.date.anyOf[0].description).toContain("publication");
});

test("the read-only tools write nothing, where a check learns the first hash", async () => {
  const { call, path } = await connect();
  await call("seen_mark", { consumer, items: [post(1).url] });
  const state = () =>
    readdirSync(path(".state"), { recursive: true, withFileTypes: true })
      .filter((one) => one.isFile() && one.name.endsWith(".jsonl"))
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "utf8"));
  const before = state();
  const item = post(1, { body: "First" });
  await call("seen_why", { consumer, item });
  await call("seen_recent", { consumer });
  await call("seen_pending", { consumer });
  expect(state()).toEqual(before);
  expect((await call("seen_is_new", { consumer, item })).status).toBe("already_seen");
  expect((await call("seen_is_new", { consumer, item: { ...item, body: "Second" } })).status).toBe("updated");
});

test("source tells apart the ids of two sources", async () => {
  const { call } = await connect();
  for (const source of ["a", "b"]) await call("seen_mark", { consumer, items: [{ id: 7 }], source });
  const isNew = async (item, source) => (await call("seen_is_new", { consumer, item, source })).is_new;
  expect([await isNew("7", "a"), await isNew("7", "c")]).toEqual([false, true]);
  expect([await isNew({ id: 7 }, "a"), await isNew({ id: 7 }, "c")]).toEqual([false, true]);
  expect((await call("seen_why", { consumer, item: "7", source: "b" })).matches).toMatchObject([{ source_id: "b" }]);
  await call("seen_forget", { consumer, items: ["7"], source: "a" });
  expect([await isNew("7", "a"), await isNew("7", "b")]).toEqual([true, false]);
});

test("the printed entry starts the server from any folder, with nothing on the PATH", async () => {
  const box = sandbox();
  const { command, args } = JSON.parse(box.ok(["mcp", "--print-config", "--state-dir", "kept"])).mcpServers.seen;
  const { call, write } = await connect({ ...box, env: { PATH: "" } }, { server: { command, args, cwd: scratch() } });
  write("list.txt", "one\n");
  await call("seen_mark", { consumer, file: "list.txt" });
  expect(box.seen(["is-new", consumer, "one", "--state-dir", "kept"]).status).toBe(1);
  for (const flags of [
    ["--project", "missing"],
    ["--print-config", "--updates", "latest"],
  ])
    expect(box.seen(["mcp", ...flags])).toMatchObject({ status: 2, stdout: "" });
});

test.each(["legacy", "auto"])("an item is checked, marked, explained and forgotten (%s handshake)", async (mode) => {
  const { call } = await connect(undefined, { client: { versionNegotiation: { mode } } });
  const item = post(1, { id: "guid-1", body: "First", source_id: "blog" });
  const check = (one) => call("seen_is_new", { consumer, item: one });
  expect(await check(item)).toMatchObject({ is_new: true, status: "new" });
  expect(await call("seen_mark", { consumer, items: [item] })).toMatchObject({ new: 1, already_seen: 0 });
  expect(await check("guid-1")).toEqual({ is_new: false, status: "already_seen" });
  expect(await check({ ...item, body: "Second" })).toEqual({ is_new: true, status: "updated" });
  expect(await call("seen_why", { consumer, item: `${item.url}?utm_source=mail` })).toMatchObject({
    status: "already_seen",
    matches: [{ matched: "url", source_id: "blog", pruned: false, record: { title: "Post 1" } }],
  });

  const forget = { consumer, items: [item.url, "other"] };
  expect(await call("seen_forget", { ...forget, dry_run: true })).toEqual({ forgotten: 1, unknown: ["other"] });
  expect((await check(item)).is_new).toBe(false);
  await call("seen_forget", forget);
  expect(await call("seen_why", { consumer, item })).toMatchObject({ status: "new", forgotten_at: expect.any(String) });
});

test("recent records come newest first, and pruning them changes no verdict", async () => {
  const { call, failure, path } = await connect();
  for (const item of posts(3)) await call("seen_mark", { consumer, items: [item] });
  appendFileSync(
    path(".state/digest/seen.jsonl"),
    '{"key": 41, "seen_at": 1700000000, "source_id": 5, "title": null}\n',
  );
  expect(await call("seen_recent", { consumer, limit: 2 })).toMatchObject({
    records: [{ title: "Post 3" }, { title: "Post 2" }],
    has_more: true,
  });
  expect(await call("seen_recent", { consumer, search: "41" })).toMatchObject({
    records: [{ key: "41" }],
    has_more: false,
  });
  expect((await call("seen_why", { consumer, item: "41" })).matches).toMatchObject([{ source_id: "5" }]);

  expect(await failure("seen_prune", { consumer, max_age: "30" })).toContain("max_age");
  expect(await call("seen_prune", { consumer, max_age: "30d", dry_run: true })).toEqual({ kept: 3, dropped: 1 });
  expect(await call("seen_prune", { consumer, keep: 1 })).toEqual({ kept: 1, dropped: 3 });
  expect((await call("seen_filter", { consumer, items: posts(3) })).already_seen).toBe(3);
});

test("a mistyped consumer is told of the existing ones on every call until it has state", async () => {
  const { call, failure, write } = await connect();
  await call("seen_mark", { consumer, items: posts(1) });
  const typo = { consumer: "digets" };
  for (const [name, args] of [
    ["seen_filter", { items: posts(1) }],
    ["seen_prune", {}],
    ["seen_is_new", { item: "a" }],
    ["seen_mark", { items: ["a"] }],
  ]) {
    const message = expect.stringMatching(/"digets" has no state.*Existing consumers: digest\.$/);
    expect((await call(name, { ...typo, ...args })).warnings).toEqual([{ code: "state_initialized", message }]);
  }
  expect(codesOf(await call("seen_is_new", { ...typo, item: "a" }))).toEqual([]);
  write("seen.config.json", { requireState: true });
  expect(await failure("seen_recent", { consumer: "third" })).toMatch(/state_missing.*consumers: digest, digets/s);
});

test("calls in parallel each get their own warnings", async () => {
  const { call, path } = await connect();
  for (const name of ["sound", "torn"]) await call("seen_mark", { consumer: name, items: ["a"] });
  appendFileSync(path(".state/torn/seen.jsonl"), "{oops\n");
  const expected = { fresh: ["state_initialized"], sound: [], torn: ["malformed_line"] };
  const names = [...Object.keys(expected), ...Object.keys(expected)];
  const results = await Promise.all(names.map((name) => call("seen_filter", { consumer: name, items: ["a"] })));
  expect(results.map(codesOf)).toEqual(names.map((name) => expected[name]));
});

test("a running server follows a migration, and reports a store that is down or a broken config", async () => {
  const redis = await startRedis();
  const postgres = await startPostgres();
  onTestFinished(() => redis.stop());
  onTestFinished(() => postgres.stop());
  const { call, failure, ok, write, records } = await connect();
  const { batch } = await call("seen_filter", { consumer, items: posts(3) });
  await call("seen_commit", { batch, surfaced: [1] });
  ok(["migrate", consumer, "--to", "sqlite"]);
  ok(["migrate", consumer, "--to", postgres.url]);
  await call("seen_commit", { batch, surfaced: [2] });
  ok(["migrate", consumer, "--to", redis.url]);
  expect(await call("seen_filter", { consumer, items: posts(3) })).toMatchObject({ new: [post(3)], already_seen: 2 });
  expect(records(consumer)).toHaveLength(2);

  await redis.kill();
  expect(await failure("seen_commit", { batch, surfaced: [3] })).toMatch(/store_unavailable.*partial success/s);
  write("seen.config.json", "{");
  expect(await failure("seen_is_new", { consumer, item: "a" })).toContain("not valid JSON");
});

test("the server ends with status 0 when its input closes", async () => {
  const server = sandbox().start(["mcp"]);
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  server.stdin.write(toJsonl([{ jsonrpc: "2.0", id: 1, method: "initialize", params }]));
  const [reply] = await once(server.stdout, "data");
  expect(JSON.parse(reply).result.serverInfo.name).toBe("seen");
  server.stdin.end();
  expect(await once(server, "exit")).toEqual([0, null]);
});

test("a message that is too large ends the server with an error that says what to do", async () => {
  const server = sandbox().start(["mcp"]);
  server.stdin.on("error", () => {}).write("x".repeat(11 * 2 ** 20));
  const [stderr, [status]] = await Promise.all([text(server.stderr), once(server, "exit")]);
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining("pass its items as `file`") });
});
