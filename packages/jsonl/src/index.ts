import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { type Backend, SeenError } from "@seen/core";
import { CONSUMER_NAME, messageOf } from "@seen/core/backend";
import { consumerIn, type Layout, layoutOf } from "./layout.ts";
import { signatureOf } from "./read-files.ts";
import { type JsonlStore, jsonlStore } from "./store.ts";

export interface JsonlOptions {
  /** Each consumer gets a folder in it. Default: `.state`. */
  readonly dir?: string | undefined;
}

function hasState({ folder, records, header }: Layout): boolean {
  const isFolder = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ?? false;
  return isFolder && signatureOf(records) + signatureOf(header) !== "";
}

/** Stores each consumer in `<dir>/<consumer>/seen.jsonl`, fit to commit to git. */
export function jsonl({ dir = ".state" }: JsonlOptions = {}): Backend {
  if (typeof dir !== "string" || dir === "") throw new SeenError("invalid_settings", "jsonl({ dir }) needs a folder.");
  const root = resolve(dir);
  const opened: JsonlStore[] = [];
  return {
    name: "jsonl",
    async open(consumer, context) {
      const layout = layoutOf(root, consumer);
      const onDisk = existsSync(layout.folder) ? consumerIn(basename(realpathSync.native(layout.folder))) : consumer;
      if (onDisk !== consumer && onDisk.toLowerCase() === consumer.toLowerCase()) {
        const message = `"${consumer}" would share its folder with "${onDisk}" on this file system. Use another name.`;
        throw new SeenError("invalid_consumer", message);
      }
      const store = jsonlStore(layout, context);
      opened.push(store);
      return store;
    },
    async consumers() {
      try {
        return [...new Set(readdirSync(root).map(consumerIn))].filter(
          (name) => CONSUMER_NAME.test(name) && hasState(layoutOf(root, name)),
        );
      } catch (cause) {
        if ((cause as NodeJS.ErrnoException).code === "ENOENT") return [];
        const message = `Cannot read ${root}: ${messageOf(cause)}. Check the folder's permissions.`;
        throw new SeenError("store_unavailable", message, { cause });
      }
    },
    async close() {
      // All is stored already, so a failure here loses nothing.
      await Promise.allSettled(opened.splice(0).map((store) => store.tidy()));
    },
  };
}
