import { SeenError, type StoryItem } from "@seen/core";
import { DEFAULT_FIELDS, valueAt } from "@seen/core/app";
import { checkedThreshold, judge } from "./judge.ts";
import { cosine, type Embed, TitleVectors } from "./model/title-vectors.ts";
import { profileOf } from "./profile.ts";

export interface StoryMatcherOptions {
  readonly threshold?: number | undefined;
  readonly embed?: Embed | undefined;
}

export interface Comparison {
  readonly same: boolean;
  /** From 0 to 1. A guard can refuse a pair whatever its score. */
  readonly score: number;
  readonly reason: string;
}

export interface StoryMatcher {
  /** Takes two items, or titles as strings. Sources and dates play no part. */
  compare(a: string | object, b: string | object): Promise<Comparison>;
}

export async function createStoryMatcher(options: StoryMatcherOptions = {}): Promise<StoryMatcher> {
  const threshold = checkedThreshold(options.threshold);
  const titleVectors = new TitleVectors({ embed: options.embed });
  return {
    async compare(first, second) {
      const [a, b] = [profileOf(readItem(first)), profileOf(readItem(second))];
      let judgement = judge(a, b, threshold);
      if ("finish" in judgement) {
        const vectors = await titleVectors.of([a.headline, b.headline]);
        judgement = judgement.finish(cosine(vectors.get(a.headline), vectors.get(b.headline)));
      }
      return { same: judgement.verdict === "same", score: judgement.score, reason: judgement.reason };
    },
  };
}

function readItem(item: unknown): Partial<StoryItem> {
  if (typeof item === "string") return { title: item };
  if (typeof item !== "object" || item === null) {
    throw new SeenError("invalid_item", `Cannot compare ${String(item)}: pass a title, or an object with one.`);
  }
  const text = (paths: readonly string[]): string | undefined =>
    paths
      .map((path) => valueAt(item, path))
      .find((value) => typeof value === "number" || (typeof value === "string" && value !== ""))
      ?.toString();
  const { key, url, id, title, content } = DEFAULT_FIELDS;
  return {
    key: text(key),
    url: text(url),
    id: text(id),
    title: text(title),
    body: text(content),
    source_id: text(["source_id"]),
  };
}
