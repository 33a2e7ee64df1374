import type { Consumer } from "../consumer.ts";
import type { Entry, Sighting } from "../identity/sighting.ts";
import { chunksOf } from "../store/entries.ts";
import { areIndependent, type Status, supersededIn, type Verdict } from "./judge.ts";

export type MarkCounts = Record<Status, number>;

interface Marked {
  readonly counts: MarkCounts;
  /** Recorded for the first time. */
  readonly added: Sighting[];
  readonly wrote: boolean;
}

/** Judges and records the items, in as few atomic updates as the store allows. */
export async function markItems(consumer: Consumer, items: readonly Sighting[]): Promise<Marked> {
  const superseded = supersededIn(items, consumer.policy);
  const counts: MarkCounts = { new: 0, updated: 0, already_seen: 0 };
  const added: Sighting[] = [];
  let wrote = false;
  await consumer.prepare();
  const markPiece = async (piece: readonly Sighting[]): Promise<void> => {
    let verdicts: Verdict[] = [];
    await consumer.update(piece, [], ({ fingerprints }) => {
      verdicts = consumer.judge(fingerprints).batch(piece, superseded);
      const add: Entry[] = [];
      for (const [at, { time }] of verdicts.entries()) {
        if (time !== undefined) add.push((piece[at] as Sighting).entry(time));
      }
      wrote ||= add.length > 0;
      return add.length > 0 ? { add } : undefined;
    });
    for (const [at, { status }] of verdicts.entries()) {
      counts[status]++;
      if (status === "new") added.push(piece[at] as Sighting);
    }
  };
  const { batchSize, pieceSize = batchSize } = consumer.store;
  for (const chunk of chunksOf(items, batchSize)) {
    // The first write stamps the header, which would send the others round again and out of order.
    const overlap = chunk.length > pieceSize && consumer.isStamped && areIndependent(chunk);
    const pieces = chunksOf(chunk, overlap ? pieceSize : batchSize);
    // Every piece ends before a failure is reported, so none is written behind the caller's back.
    for (const outcome of await Promise.allSettled(Array.from(pieces, markPiece))) {
      if (outcome.status === "rejected") throw outcome.reason;
    }
  }
  return { counts, added, wrote };
}
