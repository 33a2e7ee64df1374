import type { Consumer } from "../consumer.ts";
import { DURATION, parseDuration } from "../duration.ts";
import { SeenError } from "../errors.ts";
import { unpack } from "../identity/fingerprint.ts";
import { parseRecord, type SeenRecord, timeOf } from "../identity/record.ts";
import { sourceHash } from "../identity/scheme.ts";
import { callSchema, validate } from "../settings.ts";

export interface ListOptions {
  /** A duration back from now, such as "7d", or an ISO date. */
  readonly since?: string | undefined;
  readonly source?: string | undefined;
  /** Text to find in the key, id or title, in any letter case. */
  readonly search?: string | undefined;
  /** Only this many of the newest. */
  readonly limit?: number | undefined;
}

function startOf(since: string, now: number): number {
  if (DURATION.test(since)) return now - parseDuration(since);
  const time = /^\d{4}-\d\d-\d\d/.test(since) ? timeOf(since) : 0;
  if (time > 0) return time;
  throw new SeenError(
    "invalid_settings",
    `since must be a duration such as "7d" or a date such as 2026-06-20; got "${since}".`,
  );
}

/** The matching records, oldest first. */
export async function list(consumer: Consumer, options: ListOptions): Promise<SeenRecord[]> {
  const { limit = Number.POSITIVE_INFINITY } = validate(callSchema, options, "options");
  const start = options.since === undefined ? 0 : startOf(options.since, consumer.setup.now());
  const source = options.source === undefined ? undefined : sourceHash(options.source);
  const search = options.search?.toLowerCase();
  const isFound = (line: string): boolean => {
    const { key, item_id, title } = parseRecord(line);
    return [key, item_id, title].some((text) =>
      String(text ?? "")
        .toLowerCase()
        .includes(search ?? ""),
    );
  };
  let found: { time: number; line: string }[] = [];
  const keepNewest = (): void => {
    found = found.sort((a, b) => a.time - b.time).slice(Math.max(found.length - limit, 0));
  };
  await consumer.lookup([]);
  for await (const page of consumer.store.records()) {
    for (const { fingerprint, record } of page) {
      const version = unpack(fingerprint);
      if (version.time < start || (source !== undefined && version.source !== source)) continue;
      if (!search || isFound(record)) found.push({ time: version.time, line: record });
    }
    if (found.length > 2 * limit) keepNewest();
  }
  keepNewest();
  return found.map(({ line }) => parseRecord(line));
}
