export type { Attempt, Claim } from "./claims/claim.ts";
export type { ClaimOptions } from "./claims/plan.ts";
export type { ProcessResult } from "./claims/process.ts";
export type { Handler, HandlerContext, ProcessOptions } from "./claims/pump.ts";
export { parseDuration } from "./duration.ts";
export { type ErrorCode, messageOf, type PartialSuccess, SeenError } from "./errors.ts";
export { plainText } from "./identity/content/normalize-text.ts";
export { DEFAULT_FIELDS, type Fields, pathsOf, valueAt } from "./identity/fields.ts";
export {
  FINGERPRINT_LENGTH,
  type Fingerprint,
  isFingerprint,
  SLOT_LENGTH,
  slotsOf,
  splitFingerprints,
} from "./identity/fingerprint.ts";
export type { HashRecipe } from "./identity/hash-recipe.ts";
export type { Identified, IdentifyOptions } from "./identity/identify.ts";
export type { Item } from "./identity/identity.ts";
export type { SeenRecord } from "./identity/record.ts";
export { urlRulesOf } from "./identity/scheme.ts";
export type { Entry, Sighting } from "./identity/sighting.ts";
export { createCanonicalizer, explainKey, isUrl } from "./identity/url/canonical-url.ts";
export type { ListOptions } from "./inspection/list.ts";
export type { Activity, Stats } from "./inspection/stats.ts";
export type { Explanation, Match } from "./inspection/why.ts";
export type { ForgetResult } from "./retention/forget.ts";
export type { PruneOptions, PruneResult } from "./retention/prune.ts";
export {
  CONSUMER_NAME,
  checkConsumerName,
  fieldsSchema,
  mergeSettings,
  type Settings,
  settingsSchema,
  validate,
} from "./settings.ts";
export * from "./storage/backend.ts";
export { chunksOf } from "./storage/entries.ts";
export { FingerprintIndex } from "./storage/fingerprint-index.ts";
export { memory } from "./storage/memory.ts";
export { BUSY, whenFree } from "./storage/when-free.ts";
export type * from "./stories/story-index.ts";
export type { Story } from "./stories/story-memory.ts";
export { type ConsumerOptions, createTracker, type Tracker, type TrackerOptions } from "./tracker.ts";
export type { ExportOptions } from "./transfer/export.ts";
export type { ImportChunk, ImportResult } from "./transfer/import.ts";
export type { MigrateOptions, MigrateResult } from "./transfer/migrate.ts";
export type { Buckets, StoryBuckets, StoryEntry } from "./verdicts/buckets.ts";
export { type Checked, isFresh } from "./verdicts/checked.ts";
export type { MarkCounts } from "./verdicts/mark.ts";
export { printable, type Warning, type WarningCode } from "./warnings.ts";
