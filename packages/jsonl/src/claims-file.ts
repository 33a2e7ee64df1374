import type { Layout } from "./layout.ts";
import { tailOf } from "./read-files.ts";
import { appendLines, replaceFile } from "./write-files.ts";

/** Leases as a journal of `[name, lease or null]` lines. Not synced: after a power cut no owner is alive. */
export class ClaimsFile {
  readonly #layout: Layout;
  readonly #leases = new Map<string, string>();
  #cursor = "";
  #lines = 0;

  constructor(layout: Layout) {
    this.#layout = layout;
  }

  current(): ReadonlyMap<string, string> {
    for (const { lines, cursor, restarted } of tailOf(this.#layout.claims, this.#cursor)) {
      if (restarted) this.#leases.clear();
      this.#lines = (restarted ? 0 : this.#lines) + lines.length;
      this.#cursor = cursor;
      for (const line of lines) this.#replay(line);
    }
    return this.#leases;
  }

  #replay(line: string): void {
    try {
      const [name, lease] = JSON.parse(line);
      if (lease === null) this.#leases.delete(name);
      else this.#leases.set(name, lease);
    } catch {
      // Torn by a kill, so its writer never acted on it.
    }
  }

  /** Under the write lock. */
  write(changes: ReadonlyMap<string, string | undefined>): void {
    const { claims, local } = this.#layout;
    const linesFor = (leases: ReadonlyMap<string, unknown>): string[] =>
      Array.from(leases, (entry) => JSON.stringify(entry));
    if (this.#lines > 1000 + 4 * this.#leases.size) {
      replaceFile(
        claims,
        local,
        linesFor(this.current()).map((line) => `${line}\n`),
        { durable: false },
      );
      this.#lines = 0;
    }
    appendLines(claims, linesFor(changes), { durable: false });
  }
}
