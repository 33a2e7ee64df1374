import { SeenError } from "@seen/core";
import { isLosslessNumber } from "lossless-json";
import type { Feed } from "../feed/entry.ts";
import { isJsonFeed, jsonFeedEntries } from "../feed/json-feed.ts";
import { emptyChunk, type ReadChunk, type ReadOptions } from "../input.ts";
import { invalidInput } from "../refusals.ts";
import { isObject } from "../roles.ts";
import { respelled } from "../spelling.ts";
import { lineBatches } from "../text/split.ts";
import { exactJson, withPlainDecimals } from "./exact.ts";
import { isTrusted, itemsOfDocument, itemsOfLine } from "./locate.ts";
import { parseDocuments, parseLines } from "./values.ts";

export function readJson(text: string, options: ReadOptions): ReadChunk {
  const documents = parseDocuments(text);
  const chunk = emptyChunk("json", "item");
  const locate = documents.length === 1 ? itemsOfDocument : itemsOfLine;
  let position = 0;
  for (const { value, exact } of documents) {
    if (documents.length === 1 && !isObject(value) && !Array.isArray(value)) {
      throw invalidInput("the JSON is a single value, not a list of items. Check the source.");
    }
    const feed = feedIn(value, options);
    if (feed) noteFeed(chunk, feed, documents.length === 1);
    const { path, values } = feed ? { path: "items", values: feed.entries } : locate(value, options);
    if (path !== undefined) chunk.list = path;
    for (const item of values) add(chunk, item, ++position, exact);
  }
  chunk.single = documents.length === 1 && chunk.items[0]?.value === documents[0]?.value;
  return withSpelling(chunk, options);
}

export async function* readJsonLines(text: AsyncIterable<string>, options: ReadOptions): AsyncGenerator<ReadChunk> {
  for await (const batch of lineBatches(text, options.trustSeen)) {
    const chunk = emptyChunk("json", "line");
    const parsed = parseLines(batch, chunk.invalid);
    const alone = batch.first === 1 && parsed.length === 1 && chunk.invalid.length === 0;
    for (const { value, exact, position, line } of parsed) {
      try {
        const feed = feedIn(value, options);
        if (feed) noteFeed(chunk, feed, alone);
        const { path, values } = feed ? { path: "items", values: feed.entries } : itemsOfLine(value, options);
        if (path !== undefined) chunk.list = path;
        for (const item of values) {
          add(chunk, item, position, exact, item === value ? line.trim() : undefined);
        }
      } catch (error) {
        if (alone || !(error instanceof SeenError)) throw error;
        chunk.invalid.push({ position, reason: error.message });
      }
    }
    chunk.invalid.sort((a, b) => a.position - b.position);
    yield withSpelling(chunk, options);
  }
}

function noteFeed(chunk: ReadChunk, { source }: Feed<unknown>, alone: boolean): void {
  chunk.kind = "feed";
  if (alone && source) chunk.source = source;
}

function withSpelling(chunk: ReadChunk, options: ReadOptions): ReadChunk {
  const fields = respelled(
    chunk.items.map(({ value }) => value),
    options.fields,
  );
  return fields === undefined || fields === options.fields ? chunk : { ...chunk, fields };
}

function feedIn(value: unknown, options: ReadOptions): Feed<unknown> | undefined {
  if (!isJsonFeed(value) || isTrusted(value, options) || (options.items ?? "items") !== "items") return undefined;
  return jsonFeedEntries(value);
}

function add(chunk: ReadChunk, value: unknown, position: number, exact: boolean, text?: string): void {
  if (isObject(value)) {
    const json = text ?? (exact ? exactJson(value) : undefined);
    if (exact) withPlainDecimals(value);
    chunk.items.push(json === undefined ? { value, position } : { value, position, json });
  } else if (["string", "number", "bigint"].includes(typeof value) || isLosslessNumber(value)) {
    chunk.items.push({ value: String(value), position });
  } else {
    const kind = Array.isArray(value) ? "a list" : String(value);
    chunk.invalid.push({ position, reason: `an item is an object, a string or a number, not ${kind}` });
  }
}
