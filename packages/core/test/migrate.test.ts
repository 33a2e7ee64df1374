import { expect, test } from "vitest";
import { memory } from "../src/index.ts";
import { exported, gate, intercepted, post, posts, tracked } from "./tracker-rig.ts";

const HISTORY = posts("a", "b", "c").map((item) => ({ ...item, source_id: "blog" }));

async function filled() {
  const { seen, backend } = tracked();
  await seen.markSurfaced("c", HISTORY);
  await seen.prune("c", { keep: 2 });
  await seen.claim("c", posts("held"));
  return { from: backend, to: memory(), lines: await exported(seen) };
}

const on = (backend) => tracked({ backend }).seen;

/** Starts a migration and halts it before its nth write. Unless resumed, it is as good as killed. */
async function haltedAt(step, from, to) {
  const [halted, resumed] = [gate(), gate()];
  let writes = 0;
  const before = () => ++writes === step && (halted.open() ?? resumed.opened);
  const run = on(intercepted(from, before)).migrate("c", intercepted(to, before));
  const finished = await Promise.race([halted.opened, run]);
  return finished ? undefined : { resume: () => resumed.open() ?? run };
}

/** Runs `check` for a halt before each write that a migration makes. */
async function atEveryStep(check) {
  let step = 1;
  for (; ; step++) {
    const stores = await filled();
    const migration = await haltedAt(step, stores.from, stores.to);
    if (!migration) break;
    await check({ ...stores, ...migration });
  }
  expect(step).toBeGreaterThan(6);
}

async function expectMoved({ from, to, lines }) {
  expect(await exported(on(to))).toEqual(lines);
  expect((await on(to).claim("c", posts("held"))).busy).toHaveLength(1);
  await expect(on(from).isNew("c", "k")).rejects.toMatchObject({ code: "store_moved" });
}

test("killed between any two steps, a migration can be run again", () =>
  atEveryStep(async (stores) => {
    await on(stores.from).migrate("c", stores.to);
    await expectMoved(stores);
  }));

test("a job that writes at any step is told that the store has moved, or finds its write in the new one", async () => {
  const outcomes = new Set();
  await atEveryStep(async ({ from, to, resume }) => {
    const outcome = await on(from)
      .markSurfaced("c", post("meanwhile"))
      .then(
        () => "written",
        ({ code }) => code,
      );
    await resume();
    expect(await on(to).isNew("c", post("meanwhile"))).toBe(outcome !== "written");
    outcomes.add(outcome);
  });
  expect(outcomes).toEqual(new Set(["written", "store_moved"]));
});

test("however two migrations overlap, running one again completes the move", async () => {
  for (let step = 1; step <= 9; step++) {
    await atEveryStep(async (stores) => {
      const second = await haltedAt(step, stores.from, stores.to);
      for (const migration of [stores, second]) await migration?.resume().catch(() => {});
      await on(stores.from).migrate("c", stores.to);
      await expectMoved(stores);
    });
  }
});

test("a copy that reads back wrongly is refused, and the old store stays in use", async () => {
  const { from, to, lines } = await filled();
  const store = await to.open("c");
  const lossy = {
    ...store,
    update: (query, decide) => store.update(query, (found) => ({ ...decide(found), add: [] })),
  };
  await expect(on(from).migrate("c", { ...to, open: async () => lossy })).rejects.toMatchObject({
    code: "migration_failed",
  });
  expect(await exported(on(from))).toEqual(lines);
  await expect(on(to).isNew("c", "k")).rejects.toMatchObject({ code: "store_moved" });
});

test("a dry run counts and changes nothing", async () => {
  const { from, to, lines } = await filled();
  const seen = on(from);
  expect(await seen.migrate("c", to, { dryRun: true })).toMatchObject({ records: 2, fingerprints: 1 });
  expect([await exported(seen), await to.consumers()]).toEqual([lines, []]);
});

test("the old store is kept as a backup", async () => {
  const { from, to, lines } = await filled();
  await on(from).migrate("c", to);
  expect(await exported(on(from), { backup: true })).toEqual(lines);
});

test("a migration needs state, and somewhere else to put it", async () => {
  const { from, to } = await filled();
  await expect(on(to).migrate("c", memory())).rejects.toMatchObject({ code: "state_missing" });
  await expect(on(from).migrate("c", from)).rejects.toThrow("already at");
});
