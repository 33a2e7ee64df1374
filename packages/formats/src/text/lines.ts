import { emptyChunk, type ReadChunk } from "../input.ts";
import { lineBatches } from "./split.ts";

/** `literal` takes even `null` for a key. */
export async function* readLines(pieces: AsyncIterable<string>, literal: boolean): AsyncGenerator<ReadChunk> {
  for await (const { lines, first } of lineBatches(pieces)) {
    const chunk = emptyChunk("lines", "line");
    lines.forEach((line, index) => {
      const value = line.trim();
      const position = first + index;
      // Once marked, these would turn a renamed field into "nothing new" for good.
      if (!literal && (value === "null" || value === "undefined")) {
        const reason = `"${value}" stands for a missing value. Check the field that was printed, or pass \`format: "lines"\``;
        chunk.invalid.push({ position, reason });
      } else if (value !== "") chunk.items.push({ value, position });
    });
    yield chunk;
  }
}
