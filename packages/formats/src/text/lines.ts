import { emptyChunk, type InputChunk } from "../input.ts";
import { lineBatches } from "./split.ts";

export async function* readLines(pieces: AsyncIterable<string>): AsyncGenerator<InputChunk> {
  for await (const { lines, first } of lineBatches(pieces)) {
    const chunk = { ...emptyChunk("line"), plain: true };
    lines.forEach((line, index) => {
      const value = line.trim();
      if (value !== "") chunk.items.push({ value, position: first + index });
    });
    yield chunk;
  }
}
