import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { pythonWith } from "../../../scripts/need-python.mjs";
import { startPostgres } from "../../../test/support/postgres-server.mjs";
import { FEED, lines, numbered, project, ROOT } from "./support.ts";

const db = await startPostgres();
afterAll(() => db.stop());

const withPassword = (url) => url.replace("seen@", "seen:hush@");
const backendIn = (box) => JSON.parse(box.read("seen.config.json")).consumers.job.backend;

test("a consumer moves to Postgres and back, with its pruned and pending items", () => {
  const box = project();
  box.ok(["mark", "job"], numbered(2500));
  box.ok(["prune", "job", "--keep", "1200"]);
  box.ok(["enqueue", "job"], numbered(2502));
  const contents = () =>
    lines(box.ok(["export", "job"]))
      .slice(1)
      .sort();
  const before = contents();
  for (const backend of [db.database(), "jsonl"]) {
    box.ok(["migrate", "job", "--to", backend]);
    expect([backendIn(box), contents()]).toEqual([backend, before]);
    expect(box.ok(["filter", "job"], numbered(2502))).toBe("key-2500\nkey-2501\n");
  }
});

test("a password reaches neither the config nor a message", () => {
  const url = withPassword(db.database());
  const box = project({ DATABASE_URL: url });
  box.ok(["mark", "job"], "a\n");
  for (const secret of [withPassword(db.url), `${db.url}?password=hush`]) {
    const { status, stderr } = box.seen(["migrate", "job", "--to", secret]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("DATABASE_URL")]);
    expect(stderr + box.seen([secret.replace("hush", "hu/hush")]).stderr).not.toContain("hush");
  }
  const { stdout, stderr } = box.seen(["migrate", "job", "--to", url]);
  expect(backendIn(box)).toBe(`\${DATABASE_URL}`);
  expect(stdout + stderr + box.ok(["stats", "job", "--json"])).not.toContain("hush");
  expect(
    box.ok(["export", "job", "--backend", "jsonl", "--backup"]) + box.read(".state/job/seen.header.jsonl"),
  ).not.toContain("hush");
});

test("doctor reports the settings that lose history or let the tables grow", async () => {
  const careless = await startPostgres({ settings: { synchronous_commit: "off", autovacuum: "off" } });
  const codesAt = (url) => {
    const box = project({ SEEN_BACKEND: url });
    box.ok(["mark", "job"], "a\n");
    return box.seen(["doctor", "job", "--json"]).stdout.match(/postgres_\w+/g);
  };
  const found = [codesAt(db.database()), codesAt(careless.url)];
  await careless.stop();
  expect(found).toEqual([null, ["postgres_durability", "postgres_vacuum"]]);
});

test("a Python job shares its state with the command", () => {
  const url = db.database();
  const box = project();
  const env = { ...box.env, PATH: `${box.path("bin")}:${box.env.PATH}`, PYTHONPATH: join(ROOT, "packages/python/src") };
  const args = [join(ROOT, "scripts/install-check/job.py"), "job", url, FEED];
  expect(spawnSync(pythonWith("json"), args, { cwd: box.dir, env, encoding: "utf8" }).stdout).toBe("3\n");
  expect(box.ok(["filter", "job", FEED, "--backend", url])).toBe("");
});
