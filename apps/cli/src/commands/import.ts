import { existsSync, mkdirSync, readdirSync, renameSync, statSync } from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import { createTracker, type ImportChunk, type ImportResult, memory, SeenError, type Tracker } from "@seen/core";
import { readState } from "@seen/formats";
import { type Call, type Command, DRY_RUN_FLAG, EXIT, JSON_FLAG, usageError } from "../command.ts";
import { bytesOf, INPUT_FLAGS, Input, readOptionsFor, reportInvalid } from "../input.ts";
import { counted, print, printJson, say } from "../terminal/output.ts";

interface StateFile {
  readonly path: string;
  readonly source: string | undefined;
}

/** The folder may be the consumer's own. */
const OWN_FILE = /^(seen(\.\w+)?|clusters)\.jsonl$/;

function filesAt(path: string, source: string | undefined): StateFile[] {
  if (path === "-" || !statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [{ path, source }];
  const names = readdirSync(path).filter((name) => /\.jsonl$/i.test(name) && !OWN_FILE.test(name));
  if (names.length === 0) throw usageError(`${path} has no per-source .jsonl files. Name the files to import.`);
  return names.sort().map((name) => ({ path: join(path, name), source: source ?? parse(name).name }));
}

async function importInto(
  tracker: Tracker,
  files: StateFile[],
  call: Call,
): Promise<ImportResult & { skipped: number }> {
  const { consumer, flags, projectOptions } = call;
  const how = { hash: flags.text("hash"), template: flags.text("template"), fields: projectOptions.settings?.fields };
  let skipped = 0;
  async function* chunks(): AsyncGenerator<ImportChunk> {
    for (const { path, source } of files) {
      for await (const chunk of readState(bytesOf(path), { ...readOptionsFor(path, call), ...how, source })) {
        reportInvalid(path, "entry", chunk.invalid);
        skipped += chunk.invalid.length;
        yield chunk;
      }
    }
  }
  const result = await tracker.import(consumer, chunks());
  for (const line of result.invalid) say(`skipped an entry whose key or id is invalid: ${line.slice(0, 120)}`);
  return { ...result, skipped: skipped + result.invalid.length };
}

/** Judges the feed by the imported state alone. The flags for input describe the state file, so none applies to it. */
async function verify(trial: Tracker, feed: string, call: Call): Promise<{ recognised: number; of: number }> {
  const reads = await new Input(Object.create(call, { flags: { value: call.flags.only("source") } }), [feed]).all({
    tracker: trial,
  });
  let recognised = 0;
  for (const { sighting } of reads) if (!(await trial.isNew(call.consumer, sighting))) recognised++;
  return { recognised, of: reads.length };
}

function archive({ path }: StateFile): void {
  const folder = join(dirname(path), ".legacy");
  mkdirSync(folder, { recursive: true });
  let target = join(folder, basename(path));
  for (let copy = 2; existsSync(target); copy++) target = join(folder, `${basename(path)}.${copy}`);
  renameSync(path, target);
}

export const command: Command = {
  usage: "CONSUMER FILE…",
  summary: "Add an export or another tool's state, from files or a folder",
  flags: {
    hash: {
      value: "NAME",
      help: "The keys are hashes: md5, sha1, sha256 or sha512; or none, for ids that look like them",
    },
    template: { value: "TEXT", help: "What was hashed, such as '{title:lower}|{url}'" },
    verify: { value: "FILE", help: "Say how many of a current feed's items the import recognises" },
    archive: { help: "Then move the files to .legacy/ beside them" },
    ...DRY_RUN_FLAG,
    ...JSON_FLAG,
    ...INPUT_FLAGS,
  },
  examples: [
    "seen import news posted.json --verify feed.xml",
    "seen import news hashes.txt --hash sha1 --template '{url}' --verify feed.xml --dry-run",
    "seen import feed-watcher .state/feed-watcher --archive",
  ],
  async run(call) {
    const { consumer, flags, project } = call;
    const files = call.args.flatMap((path) => filesAt(path, flags.text("source")));
    const [feed, dryRun] = [flags.text("verify"), flags.on("dry-run")];
    if (files.some(({ path }) => path === "-") && (flags.on("archive") || (feed && !dryRun))) {
      throw usageError("--archive and --verify need the state in a file.");
    }
    if (
      flags.on("archive") &&
      files.some(({ path }) => existsSync(join(dirname(path), "seen.header.jsonl")) && OWN_FILE.test(basename(path)))
    ) {
      throw usageError("--archive would move a file that seen is using.");
    }
    const settings = { ...project.tracker.settingsOf(consumer), sameStory: false, requireState: false };
    const trial = createTracker({ ...settings, backend: memory(), onWarning: () => {} });
    const tried = feed || dryRun ? await importInto(trial, files, call) : undefined;
    const verified = feed ? await verify(trial, feed, call) : undefined;
    const { imported, already_present, skipped } =
      dryRun && tried ? tried : await importInto(project.tracker, files, call);
    if (imported + already_present === 0 && skipped > 0)
      throw new SeenError("invalid_input", "Nothing could be imported.");

    if (flags.on("json")) printJson({ imported, already_present, skipped, ...verified });
    else if (verified) print(`${verified.recognised} of ${counted(verified.of, "item")} in ${feed} recognised\n`);
    say(
      `${dryRun ? "would import" : "imported"} ${imported}${already_present > 0 ? `; ${already_present} were there already` : ""}.`,
    );
    if (flags.on("archive") && !dryRun) {
      if (skipped === 0) files.forEach(archive);
      else say("nothing was archived, as some entries were skipped.");
    }
    return skipped > 0 ? EXIT.partial : EXIT.done;
  },
};
