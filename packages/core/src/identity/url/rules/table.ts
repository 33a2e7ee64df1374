import { ALIASES } from "./aliases.ts";
import { FRAGMENTS } from "./fragments.ts";
import { MOBILE } from "./mobile.ts";
import { NEWS_SITES } from "./news-sites.ts";
import { PLATFORMS } from "./platforms.ts";
import type { Rule } from "./rule.ts";
import { TRACKERS } from "./trackers.ts";
import { WRAPPERS } from "./wrappers.ts";

/** Every URL rule. Of two that could move a URL, the earlier one does. */
export const RULE_TABLE: readonly Rule[] = [
  ...WRAPPERS,
  ...MOBILE,
  ...ALIASES,
  ...TRACKERS,
  ...NEWS_SITES,
  ...PLATFORMS,
  ...FRAGMENTS,
];
