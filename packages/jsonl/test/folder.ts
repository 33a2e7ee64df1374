import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../../../test/support/sandbox.ts";
import { track } from "../../../test/support/trackers.ts";
import { jsonl } from "../src/index.ts";
import { layoutOf } from "../src/layout.ts";

/** The files of the consumer "job" in a new `.state`, with this as its seen.jsonl if given. */
export function folder(content) {
  const root = scratch();
  const dir = join(root, ".state");
  const layout = layoutOf(dir, "job");
  if (content !== undefined) {
    mkdirSync(layout.folder, { recursive: true });
    writeFileSync(layout.records, content);
  }
  const open = (settings) => track(jsonl({ dir }), settings);
  return { ...layout, root, dir, open, text: (encoding = "utf8") => readFileSync(layout.records, encoding) };
}

export const line = (key, day = 1) => `{"key":"${key}","seen_at":"2026-06-0${day}T15:00:00Z"}\n`;
