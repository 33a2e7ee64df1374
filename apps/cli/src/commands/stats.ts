import type { Activity, Stats } from "@seen/core";
import { ANY_CONSUMER, type Command, EXIT, JSON_FLAG } from "../command.ts";
import { print, printJson, say } from "../terminal/output.ts";
import { type Cell, minuteOf, printTable, sparkline } from "../terminal/table.ts";
import { errorInFlags } from "../terminal/wording.ts";

const ACTIVITY = ["RECORDS", "PRUNED", "LAST ACTIVITY", "30 DAYS"];
const UNITS = Object.entries({ d: 86_400, h: 3600, m: 60 });
const SOURCES_IN_OVERVIEW = 10;

function activity({ records, pruned, last_seen_at, daily }: Activity): Cell[] {
  return [records, pruned, minuteOf(last_seen_at), sparkline(daily)];
}

function size(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

function age(seconds: number | undefined): string | undefined {
  if (seconds === undefined) return undefined;
  const [unit, length] = UNITS.find(([, length]) => seconds >= 2 * length) ?? ["s", 1];
  return `${Math.floor(seconds / length)}${unit}`;
}

function printStats(all: Stats[], sourcesShown: number): void {
  const rows = all.map((stats) => [
    stats.consumer,
    stats.backend,
    size(stats.bytes),
    stats.open_claims,
    stats.pending,
    stats.given_up,
    age(stats.oldest_pending_seconds),
    ...activity(stats),
  ]);
  printTable(["CONSUMER", "BACKEND", "SIZE", "CLAIMS", "PENDING", "GIVEN UP", "OLDEST", ...ACTIVITY], rows);
  for (const { consumer, sources } of all.filter((stats) => stats.sources.some(({ source_id }) => source_id))) {
    print("\n");
    const shown = sources.slice(0, sourcesShown).map((source) => [source.source_id ?? "(none)", ...activity(source)]);
    printTable([`SOURCES OF ${consumer}`, ...ACTIVITY], shown);
    if (sources.length > shown.length) print(`and ${sources.length - shown.length} more: seen stats ${consumer}\n`);
  }
}

export const command: Command = {
  takes: [ANY_CONSUMER],
  summary: "Show each consumer's size and activity, by source",
  flags: JSON_FLAG,
  examples: ["seen stats", "seen stats news --json"],
  async run({ project, consumer, flags }) {
    if (consumer) {
      const stats = await project.tracker.stats(consumer);
      if (flags.on("json")) printJson(stats);
      else printStats([stats], Number.POSITIVE_INFINITY);
      return EXIT.done;
    }
    const all: Stats[] = [];
    let failed = false;
    for (const name of await project.consumers()) {
      try {
        if (await project.hasState(name)) all.push(await project.tracker.stats(name));
        else say(`${name} has no state yet.`);
      } catch (error) {
        failed = true;
        say(`${name}: ${errorInFlags(error, name)}`);
      }
    }
    if (failed && all.length === 0) return EXIT.error;
    if (flags.on("json")) printJson(all);
    else if (all.length > 0) printStats(all, SOURCES_IN_OVERVIEW);
    else say(`There is no state in ${project.stateDir}.`);
    return failed ? EXIT.partial : EXIT.done;
  },
};
