import {
  type ReadChunk,
  type ReadOptions,
  readItems,
  readState,
  type StateChunk,
  type StateOptions,
} from "../src/index.ts";

type Input = string | Uint8Array | Iterable<Uint8Array>;

function bytesOf(input: Input): Iterable<Uint8Array> {
  if (typeof input === "string") return [Buffer.from(input)];
  return input instanceof Uint8Array ? [input] : input;
}

async function all<T>(chunks: AsyncIterable<T>): Promise<T[]> {
  const found: T[] = [];
  for await (const chunk of chunks) found.push(chunk);
  return found;
}

export function chunks(input: Input, options?: ReadOptions): Promise<ReadChunk[]> {
  return all(readItems(bytesOf(input), options));
}

export async function values(input: Input, options?: ReadOptions): Promise<unknown[]> {
  return (await chunks(input, options)).flatMap((chunk) => chunk.items.map((item) => item.value));
}

export function stateChunks(input: Input, options?: StateOptions): Promise<StateChunk[]> {
  return all(readState(bytesOf(input), options));
}

export async function records(input: Input, options?: StateOptions): Promise<unknown[]> {
  return (await stateChunks(input, options)).flatMap((chunk) => chunk.lines.map((line) => JSON.parse(line)));
}

export function rss(items: string, channel = "<link>https://a.example/</link>"): string {
  return `<rss version="2.0"><channel>${channel}${items}</channel></rss>`;
}

export function* inPieces(bytes: Uint8Array, size: number): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

export function* endless(start: string, repeated: string): Generator<Uint8Array> {
  yield Buffer.from(start);
  const block = Buffer.from(repeated.repeat(65_536));
  while (true) yield block;
}
