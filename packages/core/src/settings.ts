import * as z from "zod/mini";
import { DURATION, DURATION_HINT } from "./duration.ts";
import { SeenError } from "./errors.ts";

function setting<T extends z.ZodMiniType>(description: string, type: T): z.ZodMiniOptional<T> {
  return z.optional(type).check(z.describe(description));
}

const count = (least = 0): z.ZodMiniNumberFormat =>
  z.int("must be a whole number").check(z.minimum(least, `must be ${least} or more`));
const duration = (): z.ZodMiniString<string> => z.string(DURATION_HINT).check(z.regex(DURATION, DURATION_HINT));
const toggle = (): z.ZodMiniBoolean<boolean> => z.boolean("must be true or false");
const name = (): z.ZodMiniString<string> => z.string("must be a name").check(z.minLength(1, "must not be empty"));
const names = (): z.ZodMiniArray<z.ZodMiniString<string>> => z.array(name(), "must be a list of names");
const fraction = (): z.ZodMiniNumber<number> =>
  z.number("must be a number").check(z.gt(0, "must be above 0"), z.lte(1, "must be at most 1"));

/** Schemas are built when first used: that takes a tenth of a short run, and many runs have nothing to validate. */
function once<T>(build: () => T): () => T {
  let built: T | undefined;
  return () => {
    built ??= build();
    return built;
  };
}

export const fieldsSchema = once(() =>
  z.strictObject({
    key: setting("Field that is the item's identity in every source", name()),
    url: setting("Field that holds the item's URL", name()),
    id: setting("Field that holds the publisher's id", name()),
    title: setting("Field that holds the title", name()),
    content: setting(
      "Fields whose change makes an update",
      z.union([name(), names()], "must be a name or a list of names"),
    ),
  }),
);

/** The one definition of a consumer's settings. Types, flags and the config's JSON Schema derive from it. */
export const settingsSchema = once(() =>
  z.strictObject({
    fields: setting("Dotted paths of the fields that identify an item", fieldsSchema()),
    updates: setting(
      "Which changes of content count: any (default), latest or ignore",
      z.enum(["any", "latest", "ignore"], 'must be "any", "latest" or "ignore"'),
    ),
    ignoreParams: setting("URL parameters that never change the item; name* matches a prefix", names()),
    keepParams: setting("URL parameters to keep although a rule strips them", names()),
    ignoreFragments: setting("Treat URLs that differ only after # as one item", toggle()),
    requireState: setting("Fail instead of starting fresh when there is no state", toggle()),
    maxNew: setting("Refuse a batch with more new and updated items than this", count()),
    resurfaceAfter: setting("Make an item new again after this long", duration()),
    keep: setting("Records to keep; older ones shrink to fingerprints", count()),
    maxAge: setting("Shrink records older than this to fingerprints", duration()),
    remember: setting("Fingerprints of pruned records to keep (default 1000000)", count()),
    lease: setting("How long a claim outlives a crashed run (default 60s)", duration()),
    delivery: setting(
      "Record after acting (at-least-once, the default) or before (at-most-once)",
      z.enum(["at-least-once", "at-most-once"], 'must be "at-least-once" or "at-most-once"'),
    ),
    sameStory: setting(
      "Set aside another outlet's report of a recent story (needs @seen/stories)",
      z.union(
        [toggle(), z.strictObject({ threshold: z.optional(fraction()), within: z.optional(duration()) })],
        'must be true, false or an object such as { "threshold": 0.8, "within": "7d" }',
      ),
    ),
  }),
);

export type Settings = z.infer<ReturnType<typeof settingsSchema>>;

/** Strict, as a misspelt limit would fall back to the default one and `forget` beyond it. */
export const pruneSchema = once(() =>
  z.strictObject({
    ...z.pick(settingsSchema(), { keep: true, maxAge: true }).shape,
    forget: z.optional(toggle()),
    dryRun: z.optional(toggle()),
  }),
);
export const callSchema = once(() =>
  z.object({
    ...z.pick(settingsSchema(), { lease: true, delivery: true }).shape,
    limit: z.optional(count()),
    concurrency: z.optional(count(1)),
  }),
);

/** `fields: {}` is what merging leaves when no role is mapped. */
function isEmpty(value: unknown): boolean {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
  return Object.entries(value).every(([key, field]) => key === "fields" && isEmpty(field) && !("fields" in field));
}

/** Parses with a schema whose fields are all optional, or throws an error that names each wrong field. */
export function validate<T>(schema: () => z.ZodMiniType<T>, value: unknown, where: string): T {
  if (isEmpty(value)) return {} as T;
  const result = schema().safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.flatMap((issue) =>
    issue.code === "unrecognized_keys"
      ? issue.keys.map((key) => `${[...issue.path, key].join(".")} is not a setting`)
      : `${issue.path.join(".") || "it"} ${issue.message === "Invalid input" ? "has the wrong type" : issue.message}`,
  );
  throw new SeenError("invalid_settings", `Invalid ${where}: ${problems.join("; ")}.`, { cause: result.error });
}

/** Later settings win. `fields` and `sameStory` merge field by field. */
export function mergeSettings(base: Settings, over: Settings): Settings {
  const given = (values: object = {}): object =>
    Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined));
  const merged: Settings = { ...base, ...given(over), fields: { ...base.fields, ...given(over.fields) } };
  if (typeof base.sameStory !== "object" || !over.sameStory) return merged;
  return { ...merged, sameStory: { ...base.sameStory, ...(over.sameStory !== true && given(over.sameStory)) } };
}

export const CONSUMER_NAME = /^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$/;

export function checkConsumerName(consumer: string): void {
  if (typeof consumer === "string" && CONSUMER_NAME.test(consumer)) return;
  throw new SeenError(
    "invalid_consumer",
    `${JSON.stringify(consumer)} is not a consumer name: use 1-64 of A-Z a-z 0-9 . _ - and start with a letter or digit.`,
  );
}
