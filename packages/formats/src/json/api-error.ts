import type { Fields, SeenError } from "@seen/core";
import { valueAt } from "@seen/core/app";
import { excerpt, invalidInput } from "../refusals.ts";
import { DESCRIBING, hasRole, isObject, isUrl, type JsonObject, pathsFor } from "../roles.ts";
import { exactJson } from "./exact.ts";

const ERROR_FIELD = /^(?:errors?|error_?(?:message|code)|fault)$/i;
const SUCCESS_FIELD = /^(?:ok|(?:is_?)?success)$/i;
const STATUS_FIELD = /^(?:status|status_?code|code|stat)$/i;
/** Objects that speak of the reply itself. Others may echo a query for failed builds, or count errors. */
const ENVELOPE_FIELD =
  /^_?(?:meta(?:data)?|status|info|head(?:er)?|result|response(?:_?(?:header|metadata|status))?)$/i;
const MESSAGE_FIELD = /^(?:message|detail|msg)$/i;

/** A failed request is no item. An item may well be about a failure, though: a broken link, a failed build. */
export function refuseErrorAsItem(reply: JsonObject, fields: Fields | undefined): void {
  if ((reportsFailure(reply) && !isItem(reply, fields)) || isBareMessage(reply, fields)) {
    throw apiError(reply, 'Fix the request, or pass `items: "."` if it is an item.');
  }
}

/** A failed request often comes with an empty or partial list, which must not pass for "nothing new". */
export function refuseErrorAsList(reply: JsonObject): void {
  if (reportsFailure(reply) || isBareMessage(reply, undefined)) throw apiError(reply, "Fix the request, or try again.");
}

/** For a reply whose list at `path` is empty: the failure may be reported one level down, as in `meta.status`. */
export function refuseNestedError(reply: JsonObject, path: string): void {
  const holder = /[^$.[]+/.exec(path)?.[0];
  for (const [name, value] of Object.entries(reply)) {
    if (isObject(value) && (name === holder || ENVELOPE_FIELD.test(name)) && reportsFailure(value)) {
      throw apiError({ [name]: value }, "Fix the request, or try again.");
    }
  }
}

function apiError(reply: JsonObject, advice: string): SeenError {
  return invalidInput(`this is an API error, not a list of items: ${excerpt(exactJson(reply), 200)}. ${advice}`);
}

function isItem(reply: JsonObject, fields: Fields | undefined): boolean {
  if (hasRole(reply, ["key"], fields) || pathsFor("url", fields).some((path) => isUrl(valueAt(reply, path))))
    return true;
  // Error replies often carry the id of the request.
  const described = Boolean(fields?.id) || hasRole(reply, ["title", "content"], fields);
  return hasRole(reply, ["id"], fields) && (described || !has(reply, ERROR_FIELD, isFilledIn));
}

function reportsFailure(reply: JsonObject): boolean {
  return (
    has(reply, ERROR_FIELD, isFilledIn) ||
    has(reply, SUCCESS_FIELD, (value) => value === false) ||
    has(reply, STATUS_FIELD, (value) => /^(?:[45]\d\d|error|fail(?:ed|ure)?)$/i.test(scalarText(value)))
  );
}

function isBareMessage(reply: JsonObject, fields: Fields | undefined): boolean {
  return (
    has(reply, MESSAGE_FIELD, (value) => typeof value === "string") &&
    !hasRole(reply, DESCRIBING, fields) &&
    Object.values(reply).every((value) => typeof value !== "object" || value === null)
  );
}

function has(reply: JsonObject, field: RegExp, test: (value: unknown) => boolean): boolean {
  return Object.keys(reply).some((name) => field.test(name) && test(reply[name]));
}

function isFilledIn(value: unknown): boolean {
  if (Array.isArray(value) || isObject(value)) return Object.keys(value).length > 0;
  return Boolean(value) && value !== "0";
}

function scalarText(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}
