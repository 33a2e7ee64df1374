// `@seen/core/backend`: what the author of a backend needs. docs/writing-a-backend.md is the guide.

export { chunksOf } from "./collections.ts";
export { messageOf } from "./errors.ts";
export {
  type Fingerprint,
  isFingerprint,
  isRowName,
  SLOT_LENGTH,
  slotsOf,
  splitFingerprints,
} from "./identity/fingerprint.ts";
export type { Entry } from "./identity/record.ts";
export { joinHeads } from "./rows/steps.ts";
export { CONSUMER_NAME } from "./settings.ts";
export * from "./store/backend.ts";
export * from "./store/by-comparing.ts";
export { FingerprintIndex } from "./store/fingerprint-index.ts";
export { BUSY, whenFree } from "./store/when-free.ts";
