import { BARE, SYNCED } from "./contenders.ts";
import { bestPeer, Duel, type Times } from "./duel.ts";
import { type Shape, USUAL } from "./items.ts";
import { sized } from "./measure.ts";
import { figure, type Table } from "./report.ts";

const BACKENDS = ["SQLite", "Redis"] as const;
const versus = (times: Times): string =>
  `${figure(times.seen as number)} (${figure(bestPeer(times) / (times.seen as number))}x)`;

/** Everyone, with and without normalising. */
export async function field(): Promise<Table> {
  const names = ["seen", "Keyv", SYNCED, "unstorage", "Keyv, raw URL", "unstorage, raw URL", BARE];
  const rows = [["µs an item", ...names]];
  for (const backend of BACKENDS) {
    await Duel.run(backend, { stored: sized(100_000), shape: USUAL, all: true }, async (duel) => {
      const works = {
        bulkFilter: await duel.filter(1000),
        isNew: await duel.isNew(),
        markSurfaced: await duel.mark(1000),
      };
      for (const [work, times] of Object.entries(works)) {
        rows.push([`\`${work}\`, ${backend}`, ...names.map((name) => (times[name] ? figure(times[name]) : "-"))]);
      }
    });
  }
  return rows;
}

export async function sizes(): Promise<Table> {
  const batches = [1, 100, 1000];
  const rows = [
    ["Store", ...["Filter", "Mark"].flatMap((work) => batches.map((batch) => `${work} ${batch.toLocaleString("en")}`))],
  ];
  for (const backend of BACKENDS) {
    for (const stored of [1000, sized(100_000), sized(1_000_000)]) {
      const row = [`${backend}, ${stored.toLocaleString("en")}`];
      await Duel.run(backend, { stored, shape: USUAL, all: false }, async (duel) => {
        for (const batch of batches) row.push(versus(await duel.filter(batch)));
        for (const batch of batches) row.push(versus(await duel.mark(batch)));
      });
      rows.push(row);
    }
  }
  return rows;
}

const SHAPES: Shape[] = [
  { bytes: 400, body: "plain", ids: "without" },
  { bytes: 400, body: "plain", ids: "with" },
  { bytes: 400, body: "HTML", ids: "without" },
  { bytes: 400, body: "HTML", ids: "with" },
  { bytes: 20_000, body: "plain", ids: "mixed" },
  { bytes: 20_000, body: "HTML", ids: "mixed" },
];

export async function shapes(): Promise<Table> {
  const rows = [["Items", ...BACKENDS.flatMap((backend) => [`Filter, ${backend}`, `Mark, ${backend}`])]];
  for (const shape of SHAPES) {
    const row = [
      `${shape.bytes > 1000 ? "20 KB" : "400 B"} ${shape.body}${shape.ids === "mixed" ? "" : `, ${shape.ids} ids`}`,
    ];
    for (const backend of BACKENDS) {
      await Duel.run(backend, { stored: sized(10_000), shape, all: false }, async (duel) => {
        row.push(versus(await duel.filter(1000)), versus(await duel.mark(1000)));
      });
    }
    rows.push(row);
  }
  return rows;
}
