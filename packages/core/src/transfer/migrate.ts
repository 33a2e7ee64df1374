import { crc32 } from "node:zlib";
import { type Consumer, openStore } from "../consumer.ts";
import { SeenError } from "../errors.ts";
import type { Fingerprint } from "../identity/fingerprint.ts";
import type { Entry } from "../identity/sighting.ts";
import { type Backend, BOOKS, type Change, type Query, type Snapshot, type Store } from "../storage/backend.ts";
import { chunksOf, missingFrom, queryFor, readBook, storedIn } from "../storage/entries.ts";
import { EMPTY_HEADER, formatHeader, type Header, type Move, movedError, parseHeader } from "../storage/header.ts";

export interface MigrateOptions {
  readonly dryRun?: boolean | undefined;
  /** Counts records and fingerprints together. */
  readonly onProgress?:
    | ((progress: { phase: "copying" | "verifying"; done: number; total: number }) => void)
    | undefined;
}

export interface MigrateResult {
  readonly from: string;
  readonly to: string;
  readonly records: number;
  readonly fingerprints: number;
}

/** Few large writes are much quicker than many small ones; this many keeps memory modest. */
const COPY_BATCH = 30_000;

async function headerOf(store: Store): Promise<Header | undefined> {
  const { header } = await store.read({});
  return header === undefined ? undefined : parseHeader(header, store.location);
}

/**
 * At most one end is ever usable, so no job's write is lost, and every step can be repeated after a kill:
 * the target is claimed (`incoming`), the source frozen (`leaving`), copied and verified, the source retired
 * (`left`), and the target opened. The source stays as a backup.
 */
export async function migrate(consumer: Consumer, backend: Backend, options: MigrateOptions): Promise<MigrateResult> {
  const { store: source, setup } = consumer;
  const target = await openStore(setup, backend);
  const refuse = (problem: string): never => {
    throw new SeenError("migration_failed", `Cannot migrate "${setup.name}": ${problem}`);
  };
  const [from, to] = [await headerOf(source), await headerOf(target)];
  if (source.location === target.location) refuse(`it is already at ${target.location}.`);
  if (!from)
    throw new SeenError("state_missing", `Consumer "${setup.name}" has no state at ${source.location} to migrate.`);
  const counted = async (store: Store): Promise<MigrateResult> => {
    const { records, fingerprints } = await store.totals();
    return { from: source.location, to: target.location, records, fingerprints: fingerprints - records };
  };

  const resumed = from.move?.stage === "left" ? from.move.token : undefined;
  if (resumed && to?.arrived === resumed && !to.move) return counted(target);
  const verified = resumed !== undefined && to?.move?.stage === "incoming" && to.move.token === resumed;
  // A second migration can clear the target just before the first retires the source. It never opened, so copy again.
  const stranded =
    from.move?.location === target.location && to?.move?.stage === "incoming" && to.move.location === source.location;
  const checkMovable = ({ move }: Header): void => {
    if (move && move.stage !== "leaving" && !(stranded && move.token === resumed)) throw movedError(setup.name, move);
  };
  if (!verified) checkMovable(from);
  if (to && (!to.move || to.move.stage === "leaving")) {
    refuse(`${target.location} has state of its own for it. Merge the two with \`seen export\` and \`seen import\`.`);
  }
  if (options.dryRun) return counted(source);

  const token = verified ? resumed : crypto.randomUUID();
  const mark = (stage: Move["stage"], other: Store): Move => {
    const name = other === target ? backend.name : setup.backend.name;
    return { stage, backend: name, location: other.location, token };
  };
  /** Writes only while this run still owns the store: a second migration takes over from the first. */
  const owned =
    (store: Store): Write =>
    (query, decide) =>
      store.update(query, (snapshot) => {
        const header = parseHeader(snapshot.header ?? "", store.location);
        if (header.move?.token !== token) refuse("another migration has taken over.");
        return decide(snapshot, header);
      });

  let result: Pick<MigrateResult, "records" | "fingerprints"> | undefined;
  if (!verified) {
    await target.update({}, ({ header }) => {
      if (header !== undefined && !parseHeader(header, target.location).move)
        refuse("the target has just come into use.");
      return { header: formatHeader({ ...EMPTY_HEADER, move: mark("incoming", source) }), clear: true };
    });
    await source.update({}, ({ header = "" }) => {
      const current = parseHeader(header, source.location);
      checkMovable(current);
      return { header: formatHeader({ ...current, move: mark("leaving", target) }) };
    });
    try {
      result = await copy(source, target, owned(target), options);
    } catch (error) {
      await owned(source)({}, (_, header) => ({ header: formatHeader({ ...header, move: undefined }) })).catch(
        () => {},
      );
      throw error;
    }
    await owned(source)({}, (_, header) => ({ header: formatHeader({ ...header, move: mark("left", target) }) }));
  }
  const { urls, hashed } = (await headerOf(source)) ?? from;
  const arrival = formatHeader({ urls: [setup.scheme.rules, ...urls], hashed, arrived: token });
  await owned(target)({}, () => ({ header: arrival }));
  return result ? { from: source.location, to: target.location, ...result } : counted(target);
}

type Write = (query: Query, decide: (snapshot: Snapshot, header: Header) => Change | undefined) => Promise<void>;

async function copy(
  source: Store,
  target: Store,
  write: Write,
  { onProgress }: MigrateOptions,
): Promise<Pick<MigrateResult, "records" | "fingerprints">> {
  const size = Math.min(target.batchSize, COPY_BATCH);
  const total = onProgress ? (await source.totals()).fingerprints : 0;
  const sent = { records: 0, checksum: 0 };
  let fingerprints = 0;
  let pending: Entry[] = [];
  const flush = async (): Promise<void> => {
    for (const add of chunksOf(pending, size)) await write({}, () => ({ add }));
    pending = [];
    onProgress?.({ phase: "copying", done: sent.records, total });
  };
  for await (const page of source.records()) {
    for (const entry of page) {
      sent.records++;
      sent.checksum = crc32(entry.record, sent.checksum);
      pending.push(entry);
    }
    if (pending.length >= size) await flush();
  }
  await flush();
  for await (const page of source.pruned()) {
    for (const chunk of chunksOf(page, size)) {
      const entries = chunk.map((fingerprint) => ({ fingerprint }));
      await write(queryFor(chunk), (snapshot) => ({ add: missingFrom(snapshot, entries) }));
    }
    fingerprints += page.length;
    onProgress?.({ phase: "copying", done: sent.records + fingerprints, total });
  }
  for (const leases of chunksOf([...(await source.leases())], size))
    await write({}, () => ({ leases: new Map(leases) }));
  for (const book of BOOKS) {
    const lines = await readBook(source, book);
    for (const add of chunksOf(lines, size)) await write({}, () => ({ notes: { book, add } }));
    if ((await readBook(target, book)).length !== lines.length) throw mismatch(target, book);
  }

  let done = 0;
  const verifyIndexed = async (page: readonly Fingerprint[]): Promise<void> => {
    const stored = storedIn(await target.read(queryFor(page)));
    if (!page.every((fingerprint) => stored.has(fingerprint))) throw mismatch(target, "fingerprints");
    done += page.length;
    onProgress?.({ phase: "verifying", done, total });
  };
  let checksum = 0;
  for await (const page of target.records()) {
    for (const { record } of page) checksum = crc32(record, checksum);
    await verifyIndexed(page.map(({ fingerprint }) => fingerprint));
  }
  if (done !== sent.records || checksum !== sent.checksum) throw mismatch(target, "records");
  for await (const page of source.pruned()) await verifyIndexed(page);
  return { records: sent.records, fingerprints };
}

function mismatch(target: Store, what: string): SeenError {
  const message = `The ${what} read back from ${target.location} differ from those written. The old store is still in use.`;
  return new SeenError("migration_failed", message);
}
