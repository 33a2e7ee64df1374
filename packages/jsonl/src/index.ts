import { existsSync, readdirSync, realpathSync } from "node:fs";
import { basename, resolve } from "node:path";
import { type Backend, CONSUMER_NAME, SeenError } from "@seen/core";
import { layoutOf } from "./layout.ts";
import { jsonlStore } from "./store.ts";

export interface JsonlOptions {
  /** Each consumer gets a folder in it. Default: `.state`. */
  readonly dir?: string | undefined;
}

/** Stores each consumer in `<dir>/<consumer>/seen.jsonl`, fit to commit to git. */
export function jsonl({ dir = ".state" }: JsonlOptions = {}): Backend {
  if (typeof dir !== "string" || dir === "") throw new SeenError("invalid_settings", "jsonl({ dir }) needs a folder.");
  const root = resolve(dir);
  return {
    name: "jsonl",
    async open(consumer, context) {
      const layout = layoutOf(root, consumer);
      const onDisk = existsSync(layout.folder) ? basename(realpathSync.native(layout.folder)) : consumer;
      if (onDisk !== consumer && onDisk.toLowerCase() === consumer.toLowerCase()) {
        const message = `"${consumer}" would share its folder with "${onDisk}" on this file system. Use another name.`;
        throw new SeenError("invalid_consumer", message);
      }
      return jsonlStore(layout, context);
    },
    async consumers() {
      const names = existsSync(root) ? readdirSync(root).filter((name) => CONSUMER_NAME.test(name)) : [];
      return names.filter(
        (name) => existsSync(layoutOf(root, name).records) || existsSync(layoutOf(root, name).header),
      );
    },
    close: async () => {},
  };
}
