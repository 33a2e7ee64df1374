import type { Checked } from "@seen/core";
import { isFresh } from "@seen/core/app";
import type { Read } from "./input.ts";
import { lineFor, type Riders } from "./stamp.ts";

/** Characters on one line, well within what `mark` reads. An item left out is only checked again next time. */
const ROOM = 1_000_000;

/**
 * Checking never writes, so a same-story item reaches `mark` inside a printed one. It goes with its story's first
 * item, and so stays unrecorded if the job drops that. If the story is recorded already, any printed item will do.
 */
export function ridersFor(reads: Read[], verdicts: Checked[], printed: ReadonlySet<Checked>): Map<Checked, Riders> {
  const firsts = new Map(verdicts.filter(isFresh).map((checked) => [checked.sighting.identity.key, checked]));
  const anyPrinted = verdicts.find((checked, at) => printed.has(checked) && !reads[at]?.plain);
  const riders = new Map<Checked, Riders>();
  const used = new Map<Checked, number>();
  for (const [at, { status, story }] of verdicts.entries()) {
    if (status !== "same_story" || !story) continue;
    const first = firsts.get(story.earlier.key);
    const carrier = first ?? anyPrinted;
    if (!carrier || !printed.has(carrier)) continue;
    const line = lineFor({ ...(reads[at] as Read), plain: false }, status, story);
    const size = (used.get(carrier) ?? 0) + line.length;
    if (size > ROOM) continue;
    used.set(carrier, size);
    const own = riders.get(carrier) ?? { same_story: [], also_record: [] };
    own[first ? "same_story" : "also_record"].push(line);
    riders.set(carrier, own);
  }
  return riders;
}
