// `@seen/core/app`: what seen's own interfaces and readers share. It may change in any release.
export { parseDuration } from "./duration.ts";
export { messageOf } from "./errors.ts";
export { plainText } from "./identity/content/normalize-text.ts";
export { DEFAULT_FIELDS, pathsOf, valueAt } from "./identity/fields.ts";
export { urlRulesOf } from "./identity/scheme.ts";
export { createCanonicalizer, explainKey, isUrl } from "./identity/url/canonical-url.ts";
export {
  CONSUMER_NAME,
  checkConsumerName,
  fieldsSchema,
  mergeSettings,
  settingsSchema,
  validate,
} from "./settings.ts";
export { isFresh } from "./verdicts/checked.ts";
export { printable } from "./warnings.ts";
