import { type Command, FILES, type Flags } from "./command.ts";
import { PLACE_FLAGS, settingFlags } from "./setting-flags.ts";
import { COMMANDS_BY_TASK, FLAGS_BY_TASK } from "./tasks.ts";
import { flagName } from "./terminal/wording.ts";

type Row = readonly [left: string, right: string];

/** A section for each task that has rows, after one named `others` for the rows of no task. */
function sections(others: string, tasks: Readonly<Record<string, readonly string[]>>, rows: Map<string, Row>): string {
  const width = Math.max(...Array.from(rows.values(), ([left]) => left.length));
  const placed = Object.values(tasks).flat();
  return Object.entries({ [others]: [...rows.keys()].filter((name) => !placed.includes(name)), ...tasks })
    .map(([title, names]) => {
      const found = names.map((name) => rows.get(name)).filter((row) => row !== undefined);
      const lines = found.map(([left, right]) => `  ${left.padEnd(width)}  ${right}\n`);
      return lines.length > 0 ? `\n${title}:\n${lines.join("")}` : "";
    })
    .join("");
}

function flagRows(flags: Flags): Map<string, Row> {
  return new Map(
    Object.entries(flags).map(([name, { value, help }]) => [
      name,
      [help.endsWith("(default on)") ? `--${name}, --no-${name}` : `--${name} ${value ?? ""}`, help],
    ]),
  );
}

const examples = (lines: readonly string[]): string => `\nExamples:\n${lines.map((line) => `  ${line}\n`).join("")}`;

export function usageOf(name: string, { takes, runsProgram }: Command): string {
  const words = takes.map((argument) => {
    const word = `${argument.name}${argument.many ? "…" : ""}`;
    return argument.optional ? `[${word}]` : word;
  });
  return [name, ...words, ...(runsProgram ? ["-- COMMAND…"] : [])].join(" ");
}

export function commandHelp(name: string, command: Command): string {
  const chosen = command.settings?.map(flagName) ?? [];
  const settings = Object.fromEntries(Object.entries(settingFlags()).filter(([flag]) => chosen.includes(flag)));
  // The other commands have few flags, and mean something else by --limit and --source.
  const readsItems = command.takes.includes(FILES);
  return [
    `Usage: seen ${usageOf(name, command)}\n\n${command.summary}.\n`,
    examples(command.examples),
    command.notes ? `\n${command.notes.join("\n")}\n` : "",
    sections("Options", readsItems ? FLAGS_BY_TASK : {}, flagRows({ ...command.flags, ...settings, ...PLACE_FLAGS })),
    "\nEvery setting is a flag too: see `seen --help`.\n",
  ].join("");
}

export function mainHelp(commands: [string, Command][]): string {
  return [
    "seen remembers what a job has handled, so that it never repeats an item and never silently drops one.\n",
    "A CONSUMER is the job's name. Input is a feed, JSON, JSON Lines, CSV or lines, from files or stdin.\n",
    examples([
      'curl -fsS "$FEED" | seen run news --limit 5 -- ./notify.sh',
      "seen filter news feed.xml | ./post.py | seen mark news",
      "seen why news https://example.com/post",
    ]),
    "\nCOMMANDS. `seen COMMAND --help` has each one's flags and examples.\n",
    sections(
      "Others",
      COMMANDS_BY_TASK,
      new Map(commands.map(([name, one]) => [name, [usageOf(name, one), one.summary]])),
    ),
    "\nSETTINGS. Most jobs need none. Every command takes them, over those in seen.config.json.\n",
    sections("Others", FLAGS_BY_TASK, flagRows({ ...PLACE_FLAGS, ...settingFlags() })),
    "\nExit status: 0 done, 1 no (is-new, doctor), 2 error, 3 partial success; from once, 65 never and 75 later.\n",
  ].join("");
}
