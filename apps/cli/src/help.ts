import type { Command, Flags } from "./command.ts";
import { PLACE_FLAGS, settingFlags } from "./setting-flags.ts";
import { flagName } from "./terminal/wording.ts";

function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}\n`).join("");
}

function flagList(title: string, flags: Flags): string {
  const rows = Object.entries(flags).map(([name, { value, help }]): [string, string] => [
    help.endsWith("(default on)") ? `--${name}, --no-${name}` : `--${name} ${value ?? ""}`,
    help,
  ]);
  return `\n${title}:\n${columns(rows)}`;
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
  return [
    `Usage: seen ${usageOf(name, command)}\n\n${command.summary}.\n`,
    examples(command.examples),
    flagList("Options", { ...command.flags, ...settings, ...PLACE_FLAGS }),
    "\nEvery setting is a flag too: see `seen --help`.\n",
  ].join("");
}

export function mainHelp(commands: [string, Command][]): string {
  return [
    "seen remembers what a job has handled, so that it never repeats an item and never silently drops one.\n",
    "A CONSUMER is the job's name. Input is a feed, JSON, JSON Lines, CSV or lines, from files or stdin.\n",
    examples([
      "seen filter news feed.xml | ./post.py | seen mark news",
      'curl -fsS "$FEED" | seen run news --limit 5 -- ./notify.sh',
      "seen why news https://example.com/post",
    ]),
    `\nCommands (seen COMMAND --help):\n${columns(commands.map(([name, command]) => [usageOf(name, command), command.summary]))}`,
    flagList("Settings, over those in seen.config.json", { ...PLACE_FLAGS, ...settingFlags() }),
    "\nExit status: 0 done, 1 no (is-new, doctor), 2 error, 3 partial success.\n",
  ].join("");
}
