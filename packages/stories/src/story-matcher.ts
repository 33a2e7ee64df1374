import { SeenError, type StoryItem } from "@seen/core";
import { DEFAULT_FIELDS, valueAt } from "@seen/core/app";
import { neighboursOf, StoryShelf } from "./clusters/story-shelf.ts";
import { checkedThreshold, judge, UNDATED_DAYS, WEIGHTS } from "./judge.ts";
import { cosine, type Embed, TextVectors } from "./model/text-vectors.ts";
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
  const vectors = new TextVectors({ embed: options.embed });
  return {
    async compare(first, second) {
      const [a, b] = [profileOf(readItem(first)), profileOf(readItem(second))];
      const shelf = new StoryShelf();
      shelf.add({ ...a, key: "", seen_at: "", time: 0 });
      const words = neighboursOf(b, [shelf], () => true)[0]?.words ?? 0;
      let judgement = judge(a, b, { words, crowd: 0, days: UNDATED_DAYS }, { threshold, ...WEIGHTS });
      if ("finish" in judgement) {
        const [x, y] = judgement.texts;
        judgement = judgement.finish(cosine(await vectors.of(x), await vectors.of(y)));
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
