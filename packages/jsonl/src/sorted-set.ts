const CHUNK_LENGTH = 1024;

/**
 * ASCII lines in order. They are joined into chunks, which take a fraction of the memory of a string for each and
 * are read from a file without a look at every line.
 */
export class SortedSet {
  /** Each has one line or more, with their newlines. */
  readonly #chunks: string[] = [];

  /** From what `toBuffers` gave. */
  constructor(bytes: Buffer = Buffer.alloc(0)) {
    for (let at = 0, end = 0; at < bytes.length; at = end) {
      end = bytes.indexOf(10, at + CHUNK_LENGTH) + 1 || bytes.length;
      this.#chunks.push(bytes.toString("latin1", at, end));
    }
  }

  toBuffers(): Buffer[] {
    const buffers: Buffer[] = [];
    for (let at = 0; at < this.#chunks.length; at += 256) {
      buffers.push(Buffer.from(this.#chunks.slice(at, at + 256).join(""), "latin1"));
    }
    return buffers;
  }

  /** The number of a chunk, and the offset in it, before which all lines are less than `key`. */
  #seek(key: string): [number, number] {
    let number = 0;
    for (let high = this.#chunks.length - 1; number < high; ) {
      const middle = (number + high + 1) >> 1;
      if ((this.#chunks[middle] as string) <= `${key}\n\x7f`) number = middle;
      else high = middle - 1;
    }
    const chunk = this.#chunks[number] ?? "";
    let offset = 0;
    for (let high = chunk.length; offset < high; ) {
      const start = chunk.lastIndexOf("\n", ((offset + high) >> 1) - 1) + 1;
      const end = chunk.indexOf("\n", start);
      if (chunk.slice(start, end) < key) offset = end + 1;
      else high = start;
    }
    return [number, offset];
  }

  /** A line that is not there yet. */
  add(line: string): void {
    const [number, offset] = this.#seek(line);
    const old = this.#chunks[number] ?? "";
    const chunk = [old.slice(0, offset), line, "\n", old.slice(offset)].join("");
    const cut = chunk.length > 2 * CHUNK_LENGTH ? chunk.indexOf("\n", CHUNK_LENGTH) + 1 : chunk.length;
    this.#chunks[number] = chunk.slice(0, cut);
    if (cut < chunk.length) this.#chunks.splice(number + 1, 0, chunk.slice(cut));
  }

  /** A line that is there. */
  delete(line: string): void {
    const [number, offset] = this.#seek(line);
    const old = this.#chunks[number] as string;
    if (old.length === line.length + 1) this.#chunks.splice(number, 1);
    else this.#chunks[number] = [old.slice(0, offset), old.slice(offset + line.length + 1)].join("");
  }

  /** The lines that start with `prefix` and are not less than `first`. */
  *range(prefix: string, first = prefix): Generator<string> {
    for (let [number, at] = this.#seek(first); number < this.#chunks.length; number++, at = 0) {
      for (const chunk = this.#chunks[number] as string; at < chunk.length; ) {
        if (!chunk.startsWith(prefix, at)) return;
        const end = chunk.indexOf("\n", at);
        yield chunk.slice(at, end);
        at = end + 1;
      }
    }
  }
}
