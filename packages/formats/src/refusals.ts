import { SeenError } from "@seen/core";

const MIB = 1024 * 1024;
export const MAX_LINE_BYTES = 16 * MIB;
export const MAX_DOCUMENT_BYTES = 256 * MIB;
/** A line that `seen filter` printed: escapes make text up to six times as long, and `_seen` is added. */
export const MAX_STAMPED_LINE_BYTES = 6 * MAX_LINE_BYTES + 2 * MIB;
/** Far beyond real data, and well within what recursive code can follow. */
export const MAX_DEPTH = 500;

export function invalidInput(message: string, cause?: unknown): SeenError {
  return new SeenError("invalid_input", message, cause === undefined ? undefined : { cause });
}

export function overLimit(message: string): SeenError {
  return new SeenError("limit_exceeded", message);
}

export function cutOff(what: string): SeenError {
  return invalidInput(`${what}, so the input was cut off. Fetch it again, and check that the download finishes.`);
}

export function documentTooLarge(): SeenError {
  return overLimit("the document is larger than 256 MiB. Split it, or convert it to JSON Lines, which streams.");
}

export function tooDeep(): SeenError {
  return overLimit(`values are nested more than ${MAX_DEPTH} levels deep. Check the source, or flatten them first.`);
}

export function htmlPage(): SeenError {
  return invalidInput(
    "this is an HTML page, not a list of items: probably an error or login page. Check the address, and fetch with `curl --fail --location`.",
  );
}

/** Input text made safe and short enough for a message. */
export function excerpt(text: string, length = 80): string {
  const shown = text.slice(0, length).replace(/\p{Cc}+/gu, " ");
  return text.length > length ? `${shown}…` : shown;
}

export function listed(names: Iterable<string>): string {
  const all = [...new Set(names)];
  const shown = all.slice(0, 40).map((name) => excerpt(name));
  return shown.join(", ") + (all.length > shown.length ? ` and ${all.length - shown.length} more` : "");
}

/** Readers do not know their file; its name is put on their refusals here. */
export async function* naming<T>(name: string | undefined, chunks: AsyncIterable<T>): AsyncGenerator<T> {
  try {
    yield* chunks;
  } catch (error) {
    if (error instanceof SeenError) error.message = `${name ?? "input"}: ${error.message}`;
    throw error;
  }
}
