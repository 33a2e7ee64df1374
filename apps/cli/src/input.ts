import { closeSync, fstatSync, openSync, read, readSync, statSync } from "node:fs";
import { type Listing, SeenError } from "@seen/core";
import { type Consumer, messageOf, serviceOf } from "@seen/core/app";
import { type BatchInput, type BatchOptions, BatchReader, FORMATS, type Format, type ReadOptions } from "@seen/formats";
import { type Call, EXIT, type Flags, usageError } from "./command.ts";
import { keepHeapSmall } from "./heap.ts";
import { isTerminal, say } from "./terminal/output.ts";
import { inFlags } from "./terminal/wording.ts";

const FORMAT_FLAGS: Flags = {
  format: { value: "FORMAT", help: `${FORMATS.join(", ")}; by default told from the name and content` },
  encoding: { value: "NAME", help: "Such as windows-1252, for text that is not UTF-8 and does not say so" },
  items: { value: "PATH", help: "Where the list is in an API reply, such as data.children" },
};

export const INPUT_FLAGS: Flags = {
  ...FORMAT_FLAGS,
  source: {
    value: "NAME",
    help: "The items' source_id, or {file} for each file's name; a feed's site link by default",
  },
};

const READ_SIZE = 256 * 1024;

const readLater = (fd: number, buffer: Buffer): Promise<number> =>
  new Promise((resolve, reject) =>
    read(fd, buffer, 0, buffer.length, null, (error, length) => (error ? reject(error) : resolve(length))),
  );

/** A file's bytes, or standard input's for "-". */
export async function* bytesOf(file: string): AsyncGenerator<Uint8Array> {
  if (file === "-" && isTerminal(0)) throw usageError("There is no input. Name a file, or pipe one in.");
  let fd = 0;
  try {
    if (file !== "-") fd = openSync(file, "r");
    const mayWait = !fstatSync(fd, { bigint: true }).isFile();
    for (let isFirst = true; ; isFirst = false) {
      const buffer = Buffer.allocUnsafe(READ_SIZE);
      // While a live source is silent, what it has sent so far must be answered.
      const length = mayWait && !isFirst ? await readLater(fd, buffer) : readSync(fd, buffer);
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

/** Undefined if it is not known. Reading the file then says why. */
export function sizeOf(file: string): number | undefined {
  try {
    const stat = file === "-" ? fstatSync(0, { bigint: true }) : statSync(file, { bigint: true });
    return stat.isFile() ? Number(stat.size) : undefined;
  } catch {
    return undefined;
  }
}

export function formatOptions({ flags }: Call): Pick<ReadOptions, "format" | "encoding" | "items"> {
  const format = flags.text("format")?.toLowerCase() as Format | undefined;
  if (format !== undefined && !FORMATS.includes(format))
    throw usageError(`--format must be one of ${FORMATS.join(", ")}.`);
  return { format, encoding: flags.text("encoding"), items: flags.text("items") };
}

export const nameOf = (file: string): string | undefined => (file === "-" ? undefined : file);

/** Names each invalid entry; all with one reason take one line. */
export function reportInvalid(
  file: string | undefined,
  unit: string,
  invalid: { position: number; reason: string }[],
): void {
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
    say(`${file === undefined ? "" : `${file}: `}skipped ${units} ${where}: ${inFlags(reason)}`);
  }
}

/** In `seen filter *.xml`, the first feed would be taken for the consumer and never read. */
function refuseFileAsConsumer(consumer: string, files: string[]): void {
  if (!/\.(xml|rss|atom|rdf|jsonl?|ndjson|[ct]sv|txt)$/i.test(consumer)) return;
  if (files.includes(consumer) || files.includes("-") || sizeOf(consumer) === undefined) return;
  throw usageError(`${consumer} is a file, but the consumer comes first. Put a name for the job before it.`);
}

/** What is left out is named. */
export function readerOf(consumer: Consumer, inputs: readonly BatchInput[], options: BatchOptions): BatchReader {
  return new BatchReader(consumer, inputs, options, {
    invalid: reportInvalid,
    unreadable: ({ code, message }) => say(`error (${code}): ${inFlags(message)}`),
    empty(name) {
      // `mark` gets no input whenever nothing was new; for the others it may mean a failed download.
      if (!options.trustSeen) say(`warning (empty_input): ${name ?? "The input"} is empty. Did the source fail?`);
    },
  });
}

/** What a command does with its items. */
type Purpose = "check" | "deliver" | "mark";

/** A command's consumer and its input. */
export async function inputOf(call: Call, purpose: Purpose): Promise<{ consumer: Consumer; reader: BatchReader }> {
  refuseFileAsConsumer(call.consumer, call.args);
  const options = { ...formatOptions(call), source: call.flags.text("source"), trustSeen: purpose === "mark" };
  const consumer = await serviceOf(call.project.tracker, call.consumer);
  const inputs = (call.args.length > 0 ? call.args : ["-"]).map(
    (file): BatchInput => ({ name: nameOf(file), open: () => ({ bytes: bytesOf(file), size: sizeOf(file) }) }),
  );
  const toQueue = purpose === "deliver" && consumer.settings.queue !== false;
  return { consumer, reader: readerOf(consumer, inputs, { ...options, toQueue }) };
}

export async function* streamOf(reader: BatchReader): AsyncGenerator<Listing[]> {
  let count = 0;
  for await (const part of reader.parts()) {
    count += part.length;
    if (count > 10_000) keepHeapSmall();
    yield part;
  }
}

export async function allOf(reader: BatchReader): Promise<Listing[]> {
  const parts: Listing[][] = [];
  for await (const part of streamOf(reader)) parts.push(part);
  return parts.flat();
}

export const statusAfter = ({ leftOut }: BatchReader): number => (leftOut > 0 ? EXIT.partial : EXIT.done);
