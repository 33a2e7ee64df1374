import { createTracker, type ImportChunk, memory, SeenError, type Tracker } from "@seen/core";
import { readState } from "@seen/formats";
import type { Call } from "../command.ts";
import { bytesOf, Input, readOptionsFor, reportInvalid } from "../input.ts";
import { say } from "../terminal/output.ts";
import type { StateFile } from "./state-files.ts";

export interface Loaded {
  readonly imported: number;
  readonly already_present: number;
  readonly skipped: number;
}

export interface Verified {
  readonly recognised: number;
  readonly of: number;
}

/** `quiet` is for a trial that the real import follows, which names the skipped entries itself. */
export async function loadState(tracker: Tracker, files: StateFile[], call: Call, quiet = false): Promise<Loaded> {
  const { consumer, flags, projectOptions } = call;
  const how = { hash: flags.text("hash"), template: flags.text("template"), fields: projectOptions.settings?.fields };
  let unread = 0;
  async function* chunks(): AsyncGenerator<ImportChunk> {
    for (const { path, source } of files) {
      for await (const chunk of readState(bytesOf(path), { ...readOptionsFor(path, call), ...how, source })) {
        if (!quiet) reportInvalid(path, "entry", chunk.invalid);
        unread += chunk.invalid.length;
        yield chunk;
      }
    }
  }
  const { imported, already_present, invalid } = await tracker.import(consumer, chunks());
  for (const line of quiet ? [] : invalid) say(`skipped an entry whose key or id is invalid: ${line.slice(0, 120)}`);
  const skipped = unread + invalid.length;
  if (!quiet && imported + already_present === 0 && skipped > 0) {
    throw new SeenError("invalid_input", "Nothing could be imported.");
  }
  return { imported, already_present, skipped };
}

/** An empty store in memory, with the consumer's idea of identity and none of what would bring an item back. */
export function trialTracker({ project, consumer }: Call): Tracker {
  const off = { sameStory: false, requireState: false, resurfaceAfter: undefined };
  return createTracker({ ...project.tracker.settingsOf(consumer), ...off, backend: memory(), onWarning: () => {} });
}

export async function verify(tracker: Tracker, feed: string, call: Call): Promise<Verified> {
  const reads = await new Input(call, { files: [feed], tracker, ownFormat: true }).all();
  let recognised = 0;
  for (const { sighting } of reads) if (!(await tracker.isNew(call.consumer, sighting))) recognised++;
  return { recognised, of: reads.length };
}
