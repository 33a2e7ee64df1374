import { closeSync, openSync, readSync, statSync } from "node:fs";
import { parse } from "node:path";
import { SeenError, type Sighting, type Tracker } from "@seen/core";
import { messageOf } from "@seen/core/app";
import {
  FORMATS,
  type Format,
  type InputChunk,
  type InputItem,
  identifyChunk,
  type ReadOptions,
  readItems,
  requiredRoles,
} from "@seen/formats";
import { type Call, type Flags, statusOf, usageError } from "./command.ts";
import { keepHeapSmall } from "./heap.ts";
import { isTerminal, say } from "./terminal/output.ts";

export const INPUT_FLAGS: Flags = {
  format: { value: "FORMAT", help: `${FORMATS.join(", ")}; by default told from the name and content` },
  encoding: { value: "NAME", help: "Such as windows-1252, for text that is not UTF-8 and does not say so" },
  items: { value: "PATH", help: "Where the list is in an API reply, such as data.children" },
  source: {
    value: "NAME",
    help: "The items' source_id, or {file} for each file's name; a feed's site link by default",
  },
};

/** An item as read, and what core made of it. */
export interface Read {
  readonly input: InputItem;
  readonly plain: boolean;
  readonly sighting: Sighting<string | object>;
}

const READ_SIZE = 256 * 1024;

/** A file's bytes, or standard input's for "-". */
export async function* bytesOf(file: string): AsyncGenerator<Uint8Array> {
  if (file === "-" && isTerminal(0)) throw usageError("There is no input. Name a file, or pipe one in.");
  let fd = 0;
  try {
    if (file !== "-") fd = openSync(file, "r");
    for (;;) {
      const buffer = Buffer.allocUnsafe(READ_SIZE);
      const length = readSync(fd, buffer);
      if (length === 0) return;
      yield buffer.subarray(0, length);
    }
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    // Standard input can be set not to block, and then needs the stream.
    if (file === "-" && code === "EAGAIN") return yield* process.stdin;
    if (code === "EOF") return;
    const advice = /^https?:/.test(file) ? "seen requests no URL: pipe it in with `curl -fsS URL |`." : "";
    throw new SeenError("invalid_input", `cannot be read (${code ?? messageOf(cause)}). ${advice}`.trim(), { cause });
  } finally {
    if (fd !== 0) closeSync(fd);
  }
}

export function readOptionsFor(file: string, { flags }: Call): ReadOptions {
  const format = flags.text("format")?.toLowerCase() as Format | undefined;
  if (format !== undefined && !FORMATS.includes(format))
    throw usageError(`--format must be one of ${FORMATS.join(", ")}.`);
  return {
    name: file === "-" ? undefined : file,
    format,
    encoding: flags.text("encoding"),
    items: flags.text("items"),
  };
}

/** `--source` for one file. Without a name each, two files that both count from 1 would hide each other's items. */
export function sourceFor(file: string, { flags }: Call): string | undefined {
  return flags.text("source")?.replaceAll("{file}", () => {
    if (file === "-" || file.startsWith("/dev/")) throw usageError("--source {file} needs named files, not a pipe.");
    return parse(file).name;
  });
}

/** Names each invalid entry; all with one reason take one line. */
export function reportInvalid(file: string, unit: string, invalid: { position: number; reason: string }[]): void {
  const spansByReason = new Map<string, [first: number, last: number][]>();
  for (const { position, reason } of invalid.toSorted((a, b) => a.position - b.position)) {
    const spans = spansByReason.get(reason) ?? [];
    const span = spans.at(-1);
    if (span && position <= span[1] + 1) span[1] = position;
    else spans.push([position, position]);
    spansByReason.set(reason, spans);
  }
  for (const [reason, spans] of spansByReason) {
    const where = spans.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(", ");
    const units = /^\d+$/.test(where) ? unit : `${unit.replace(/y$/, "ie")}s`;
    say(`${file === "-" ? "" : `${file}: `}skipped ${units} ${where}: ${reason}`);
  }
}

/** In `seen filter *.xml`, the first feed would be taken for the consumer and never read. */
function refuseFileAsConsumer(consumer: string, files: string[]): void {
  if (!/\.(xml|rss|atom|rdf|jsonl?|ndjson|[ct]sv|txt)$/i.test(consumer)) return;
  if (files.includes(consumer) || files.includes("-") || !statSync(consumer, { throwIfNoEntry: false })?.isFile())
    return;
  throw usageError(`${consumer} is a file, but the consumer comes first. Put a name for the job before it.`);
}

/** An input whose first chunk has been read. */
interface Opened {
  readonly first: InputChunk | undefined;
  readonly rest: AsyncGenerator<InputChunk>;
}

async function* chunksIn({ first, rest }: Opened): AsyncGenerator<InputChunk> {
  if (first) yield* sliced(first);
  for await (const chunk of rest) yield* sliced(chunk);
}

const MAX_PART = 20_000;

/** A very large document goes on in parts, as a stream does: judging and printing it whole takes 3 KB an item. */
function* sliced(chunk: InputChunk): Generator<InputChunk> {
  for (let at = 0; at === 0 || at < chunk.items.length; at += MAX_PART) {
    yield { ...chunk, items: chunk.items.slice(at, at + MAX_PART), invalid: at === 0 ? chunk.invalid : [] };
  }
}

interface InputOptions {
  readonly files?: string[];
  readonly tracker?: Tracker;
  /** An item's `_seen` field is its identity. */
  readonly trustSeen?: boolean;
  /** The flags describe another file: detect the format, and do not insist on the fields that they name. */
  readonly ownFormat?: boolean;
}

/** A command's items, from its files or standard input. Invalid ones are named and left out. */
export class Input {
  readonly #call: Call;
  readonly #options: InputOptions;
  #valid = 0;
  #invalid = 0;

  constructor(call: Call, options: InputOptions = {}) {
    this.#call = call;
    this.#options = options;
  }

  /** In parts of bounded size. There is always one, so that a store that is down is an error even without items. */
  async *parts(): AsyncGenerator<Read[]> {
    const { args, consumer, project, projectOptions } = this.#call;
    const { files = args, tracker = project.tracker, trustSeen, ownFormat } = this.#options;
    const { fields = {} } = tracker.settingsOf(consumer);
    const required = requiredRoles(projectOptions.settings?.fields);
    if (files === args) refuseFileAsConsumer(consumer, files);
    const names = files.length > 0 ? files : ["-"];
    const open = async (file: string): Promise<Opened> => {
      const reading = ownFormat ? { name: file } : { ...readOptionsFor(file, this.#call), required };
      const rest = readItems(bytesOf(file), { ...reading, fields, trustSeen });
      return { first: (await rest.next()).value, rest };
    };
    // Lines stay lines only among their like: nothing could read a mixture of lines and JSON back.
    const ahead: Opened[] = [];
    let plain = true;
    for (const file of trustSeen ? [] : names) {
      ahead.push(await open(file));
      plain = ahead.at(-1)?.first?.plain !== false;
      if (!plain) break;
    }
    let any = false;
    for (const file of names) {
      let empty = true;
      for await (const chunk of chunksIn(ahead.shift() ?? (await open(file)))) {
        if (!empty) keepHeapSmall();
        empty = false;
        any = true;
        const stamped = trustSeen && chunk.items.every(({ value }) => Object.hasOwn(Object(value), "_seen"));
        const how = { source: stamped ? undefined : sourceFor(file, this.#call), trustSeen };
        const { reads, invalid } = await identifyChunk(tracker, consumer, chunk, how);
        reportInvalid(file, chunk.unit, invalid);
        this.#valid += reads.length;
        this.#invalid += invalid.length;
        yield reads.map(({ input, sighting }) => ({ input, sighting, plain }));
      }
      // `mark` gets no input whenever nothing was new; for the others it may mean a failed download.
      if (empty && !trustSeen)
        say(`warning (empty_input): ${file === "-" ? "The input" : file} is empty. Did the source fail?`);
    }
    if (!any) yield [];
  }

  async all(): Promise<Read[]> {
    const parts: Read[][] = [];
    for await (const part of this.parts()) parts.push(part);
    return this.#call.flags.on("oldest-first") ? oldestFirst(parts.flat()) : parts.flat();
  }

  get status(): number {
    return statusOf(this.#valid, this.#invalid);
  }
}

const DATE_FIELDS = ["published", "date_published", "published_at", "pubDate", "created_at", "date"];

/** By date when every item has one; otherwise reversed, as sources list the newest first. */
function oldestFirst(reads: Read[]): Read[] {
  const timeOf = ({ input }: Read): number => {
    const date = DATE_FIELDS.map((name) => (input.value as Record<string, unknown>)[name]).find(Boolean);
    // Only spellings that cannot be mistaken: 01/02/2026 has two readings.
    return typeof date === "number"
      ? date
      : /^\d{4}-|[a-z]{3} /i.test(String(date))
        ? Date.parse(String(date))
        : Number.NaN;
  };
  const dated = reads.toReversed().map((read) => ({ read, time: timeOf(read) }));
  if (dated.every(({ time }) => !Number.isNaN(time))) dated.sort((a, b) => a.time - b.time);
  return dated.map(({ read }) => read);
}
