import { SeenError } from "@seen/core";
import { identifierConflict, sharedAdvisory } from "./guards/identifiers.ts";
import { compareTitles } from "./guards/title-guards.ts";
import type { Profile } from "./profile.ts";
import { compareBodies } from "./text/body-sketch.ts";
import { readHeadline } from "./text/headline.ts";

export const DEFAULT_THRESHOLD = 0.8;

/** How far below the threshold a pair is still worth a hint. */
const RELATED_MARGIN = 0.1;
const WEEK = 7 * 86_400_000;
const MIN_OVERLAP = 0.3;
/** The share of the distance to 1 that agreeing evidence closes. */
const SPECIFIC_WEIGHT = 0.25;
const ADVISORY_WEIGHT = 0.5;

export interface Judgement {
  readonly verdict: "same" | "related" | "different";
  readonly score: number;
  readonly reason: string;
}

/** Finishes a judgement that needs the cosine of the two titles. */
export interface Pending {
  /** Whether a high enough cosine would make it `same`. */
  readonly open: boolean;
  finish(cosine: number): Judgement;
}

export function checkedThreshold(threshold: number = DEFAULT_THRESHOLD): number {
  if (typeof threshold === "number" && threshold > 0 && threshold <= 1) return threshold;
  throw new SeenError("invalid_settings", `The same-story threshold must be above 0 and at most 1, not ${threshold}.`);
}

/**
 * Outlets cover an event within days; a like title weeks later is more often a new article on the same topic.
 * So, under a long window, the bar rises from the end of a story's first week to halfway to 1 after its fifth.
 */
export function thresholdAtAge(threshold: number, age: number): number {
  const lateness = Math.min(1, Math.max(0, (age - WEEK) / (4 * WEEK)));
  return threshold + ((1 - threshold) / 2) * lateness;
}

/** Decides all that can be decided without the model. */
export function judge(a: Profile, b: Profile, threshold: number): Judgement | Pending {
  const clash = identifierConflict(a.ids, b.ids);
  if (clash) return different(clash);

  const advisory = sharedAdvisory(a.ids, b.ids);
  const titles = compareTitles(readHeadline(a.headline), readHeadline(b.headline), advisory !== undefined);
  const bodies = compareBodies(a.sketch, b.sketch);
  const titled = a.headline !== "" && b.headline !== "";
  const conflict = titled ? titles.conflict : undefined;
  // A body that may be boilerplate counts only when the titles all but agree on their own.
  const telling = (!a.offTopic && !b.offTopic) || (titles.overlap >= 0.75 && !titles.doubt);
  if (bodies.kind === "copy" && telling) {
    const objection = conflict ?? (bodies.edited && titled ? titles.doubt : undefined);
    const reason = objection ?? "near-copy of the body";
    return { verdict: objection ? "related" : "same", score: rounded(bodies.score), reason };
  }

  if (!titled) return different("no titles to compare, and the bodies are not copies");
  if (titles.overlap < MIN_OVERLAP && !advisory) return different("the titles share too few words");

  const altered = bodies.kind === "altered" ? "the bodies differ in names or figures" : undefined;
  const objection = conflict ?? altered ?? titles.doubt;
  const evidence = advisory ? [advisory] : titles.specifics.slice(0, 2);
  const distanceLeft = advisory ? 1 - ADVISORY_WEIGHT : (1 - SPECIFIC_WEIGHT) ** evidence.length;
  const agreement = `similar titles${evidence.length > 0 ? `, both with ${evidence.join(" and ")}` : ""}`;
  return {
    open: !objection,
    finish(cosine) {
      const score = rounded(1 - (1 - cosine) * distanceLeft);
      if (score >= threshold && !objection) return { verdict: "same", score, reason: agreement };
      const verdict = score >= threshold - RELATED_MARGIN ? "related" : "different";
      return { verdict, score, reason: objection ?? `the score is below the threshold of ${rounded(threshold)}` };
    },
  };
}

function different(reason: string): Judgement {
  return { verdict: "different", score: 0, reason };
}

function rounded(score: number): number {
  return Math.round(score * 1000) / 1000;
}
