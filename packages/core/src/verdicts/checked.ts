import type { Sighting } from "../identity/sighting.ts";
import type { StoryMatch } from "../stories/story-index.ts";
import type { Status } from "./judge.ts";

export interface Checked<T = unknown> {
  readonly sighting: Sighting<T>;
  status: Status | "same_story";
  /** Defined when marking the item would write a record. */
  readonly time: number | undefined;
  /** For `same_story` the match; for `new`, a likely one. */
  story: StoryMatch | undefined;
}

export const isFresh = ({ status }: Pick<Checked, "status">): boolean => status === "new" || status === "updated";
