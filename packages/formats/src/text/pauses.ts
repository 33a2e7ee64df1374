import type { Bytes } from "../input.ts";

/** Stands where a source fell silent, so that what it has sent is read without waiting for more. As text it is "". */
export const PAUSE = new Uint8Array();

/** In milliseconds. A source that has paused once is taken for a live one, such as `tail -f`. */
const PATIENCE = { first: 1000, live: 20 };

export async function* withPauses(bytes: Bytes): AsyncGenerator<Uint8Array> {
  if (!(Symbol.asyncIterator in bytes)) return yield* bytes;
  const source = bytes[Symbol.asyncIterator]();
  let patience = PATIENCE.first;
  let isWaiting = false;
  try {
    for (let block = await source.next(); !block.done; ) {
      yield block.value;
      const next = source.next();
      let timer: NodeJS.Timeout | undefined;
      const silence = new Promise<undefined>((resolve) => {
        timer = setTimeout(() => resolve(undefined), patience);
      });
      isWaiting = !(await Promise.race([next, silence]).finally(() => clearTimeout(timer)));
      if (isWaiting) {
        patience = PATIENCE.live;
        yield PAUSE;
      }
      block = await next;
      isWaiting = false;
    }
  } finally {
    const closing = source.return?.();
    // A silent source closes only once it speaks again, and an error must not wait for that.
    if (isWaiting) closing?.catch(() => {});
    else await closing;
  }
}
