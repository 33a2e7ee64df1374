import { afterEach, describe, expect, test, vi } from "vitest";
import { failure } from "../../../test/support/trackers.ts";
import { callsOf, rowName, SLOT, server, storeOn, write } from "./servers.ts";

const QUERY = { slots: [SLOT], pending: [] };
const EMPTY = { header: "{}", fingerprints: "", pending: [] };
const adding = (body = "") => ({ pending: new Map([[rowName(1), { rank: "", text: "{}", body }]]) });

/** A store that has been told the time. `guessing` gives the snapshots that were decided on, and the trips. */
async function warm() {
  const db = await server();
  const store = await storeOn(db);
  await write(store, {});
  await store.read(QUERY);
  // A new connection sends each script whole the first time.
  const scripts = async () => (await callsOf(db, "evalsha")) + (await callsOf(db, "eval"));
  async function guessing(decide, expected = EMPTY, on = store) {
    const snapshots = [];
    const before = await scripts();
    await on.update(
      QUERY,
      (snapshot) => snapshots.push(snapshot) && decide(snapshot),
      () => expected,
    );
    return { snapshots, trips: (await scripts()) - before };
  }
  return { db, store, guessing };
}

describe("an update with an expected state", () => {
  test("takes one trip if that is right", async () => {
    const { store, guessing } = await warm();
    expect(await guessing(() => adding())).toMatchObject({ trips: 1, snapshots: [EMPTY] });
    expect((await store.read(QUERY)).fingerprints).toBe(rowName(1));
  });

  test.each([{ header: undefined }, { fingerprints: rowName(2) }])(
    "learns in that trip that %o is wrong",
    async (wrong) => {
      const { store, guessing } = await warm();
      const decide = ({ header, fingerprints }) => (header && !fingerprints ? undefined : adding());
      expect(await guessing(decide, { ...EMPTY, ...wrong })).toMatchObject({ trips: 1, snapshots: [{}, EMPTY] });
      expect((await store.totals()).pending).toBe(0);
    },
  );

  test.each([() => undefined, () => expect.unreachable()])("is not ended by a guess alone, %#", async (onGuess) => {
    const { store, guessing } = await warm();
    await guessing(({ header }) => (header ? adding() : onGuess()), { ...EMPTY, header: undefined });
    expect((await store.totals()).pending).toBe(1);
  });

  test("reads first until it has been told the time", async () => {
    const { db, guessing } = await warm();
    const { trips, snapshots } = await guessing(() => adding(), EMPTY, await storeOn(db));
    expect([trips, snapshots.length]).toEqual([2, 1]);
  });

  test("does not take a lost index for a first run", async () => {
    const { db, store, guessing } = await warm();
    await write(store, adding());
    await db.call("DEL", "seen:{job}:index");
    await failure(
      guessing(() => ({ header: "{}" }), { ...EMPTY, header: undefined }),
      "store_damaged",
    );
  });

  test("is answered by a full server that cannot take the parts of a wrong guess", async () => {
    const { db, store, guessing } = await warm();
    await write(store, adding());
    await db.call("CONFIG", "SET", "maxmemory", "1");
    const { snapshots } = await guessing(({ fingerprints }) => (fingerprints ? undefined : adding("1".repeat(2e6))));
    expect(snapshots.at(-1).fingerprints).toBe(rowName(1));
  });
});

describe("the time of an expected state", () => {
  const [wall, steady] = [Date.now, performance.now.bind(performance)];
  afterEach(() => vi.restoreAllMocks());

  test.each([
    ["the wall clock is set forward", 1, 60_000, 0, 2],
    ["the wall clock is set back", 1, -60_000, 0, 1],
    ["the steady clock stops", 700, 0, -700, 1],
    ["both clocks stop", 700, -700, -700, 2],
  ])("is the server's when %s", async (_, pause, wallShift, steadyShift, decisions) => {
    const { guessing } = await warm();
    await new Promise((wake) => setTimeout(wake, pause));
    vi.spyOn(Date, "now").mockImplementation(() => wall() + wallShift);
    vi.spyOn(performance, "now").mockImplementation(() => steady() + steadyShift);
    const started = wall();
    const { snapshots } = await guessing(() => adding());
    expect(snapshots).toHaveLength(decisions);
    expect(snapshots.at(-1).now).toBeGreaterThan(started - 500);
    expect(snapshots.at(-1).now).toBeLessThanOrEqual(wall());
  });
});
