import type { Fields } from "@seen/core";
import { excerpt, invalidInput } from "../refusals.ts";
import { hasRole, isObject, type JsonObject, ROLES } from "../roles.ts";
import { exactJson } from "./exact.ts";

const ERROR_FIELDS = ["error", "errors", "Error", "error_message", "errorMessage", "error_code", "errorCode", "fault"];
const STATUS_FIELDS = ["status", "statusCode", "status_code", "code", "stat"];
const MESSAGE_FIELDS = ["message", "Message", "detail", "msg"];

/** A failed request is no item, and above all no empty list. */
export function refuseApiError(reply: JsonObject, fields: Fields | undefined): void {
  // An item may well be about a failure: a broken link, a failed build.
  const isItem = hasRole(reply, ["key", "url"], fields) || (hasRole(reply, ["id"], fields) && describes(reply, fields));
  if (isItem || !(reportsFailure(reply) || isBareMessage(reply, fields))) return;
  throw invalidInput(
    `this is an API error, not a list of items: ${excerpt(exactJson(reply), 200)}. Fix the request, or pass --items . if it is an item.`,
  );
}

function describes(reply: JsonObject, fields: Fields | undefined): boolean {
  return (
    fields?.id !== undefined || hasRole(reply, ["title", "content"], fields) || !ERROR_FIELDS.some(filledIn(reply))
  );
}

function reportsFailure(reply: JsonObject): boolean {
  return (
    ERROR_FIELDS.some(filledIn(reply)) ||
    reply.ok === false ||
    reply.success === false ||
    STATUS_FIELDS.some((name) => /^(?:[45]\d\d|error|fail(?:ed|ure)?)$/i.test(scalarText(reply[name])))
  );
}

function isBareMessage(reply: JsonObject, fields: Fields | undefined): boolean {
  return (
    MESSAGE_FIELDS.some((name) => typeof reply[name] === "string") &&
    !hasRole(reply, ROLES, fields) &&
    Object.values(reply).every((value) => typeof value !== "object" || value === null)
  );
}

function filledIn(reply: JsonObject): (name: string) => boolean {
  return (name) => {
    const value = reply[name];
    if (Array.isArray(value) || isObject(value)) return Object.keys(value).length > 0;
    return Boolean(value) && value !== "0";
  };
}

function scalarText(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}
