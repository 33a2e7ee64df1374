export { type ErrorCode, messageOf, SeenError } from "./errors.ts";
export { DEFAULT_FIELDS, type Fields, pathsOf, valueAt } from "./identity/fields.ts";
export type * from "./stories/story-index.ts";
