import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Post, post, type Shape } from "./items.ts";

export const CLI = join(import.meta.dirname, "../../apps/cli/dist/seen.cjs");
/** Loading extra certificates triples the time of a bare Node, which would flatter every ratio to it. */
const isKept = ([name]: [string, unknown]): boolean => !name.startsWith("SEEN_") && name !== "NODE_EXTRA_CA_CERTS";
export const env = Object.fromEntries(Object.entries(process.env).filter(isKept));

export function node(args: string[], cwd?: string): string {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd,
    env,
    encoding: "utf8",
    maxBuffer: 2 ** 29,
  });
  if (status !== 0) throw new Error(`node ${args.join(" ")} exited with ${status}: ${stderr}`);
  return stdout;
}

export const seen = (dir: string, ...args: string[]): string => node([CLI, ...args], dir);

const escaped = (text: string): string => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const cell = (text = ""): string => `"${text.replaceAll('"', '""')}"`;

interface Writer {
  readonly head: string;
  readonly item: (post: Post, first: boolean) => string;
  readonly tail: string;
}

export const WRITERS = {
  txt: { head: "", item: ({ url }) => `${url}\n`, tail: "" },
  jsonl: { head: "", item: (item) => `${JSON.stringify(item)}\n`, tail: "" },
  json: { head: '{"items":[', item: (item, first) => `${first ? "" : ","}${JSON.stringify(item)}`, tail: "]}" },
  csv: {
    head: "url,id,title,content,source_id\n",
    item: ({ url, id, title, content, source_id }) => `${[url, id, title, content, source_id].map(cell).join(",")}\n`,
    tail: "",
  },
  xml: {
    head: '<?xml version="1.0"?>\n<rss version="2.0"><channel><title>Bench</title><link>https://bench.example/</link>\n',
    item: ({ url, id, title, content }) =>
      `<item><title>${title}</title><link>${escaped(url)}</link>${id ? `<guid>${id}</guid>` : ""}` +
      `<description>${escaped(content)}</description></item>\n`,
    tail: "</channel></rss>\n",
  },
} satisfies Record<string, Writer>;

/** Writes `count` items in the format of the extension, and gives the file's path. */
export function writeItems(
  dir: string,
  extension: keyof typeof WRITERS,
  from: number,
  count: number,
  shape?: Shape,
): string {
  const path = join(dir, `items-${from}-${count}.${extension}`);
  const { head, item, tail }: Writer = WRITERS[extension];
  writeFileSync(path, head);
  for (let start = 0; start < count; start += 10_000) {
    const length = Math.min(10_000, count - start);
    const part = Array.from({ length }, (_, at) => item(post(from + start + at, shape), start + at === 0));
    writeFileSync(path, part.join(""), { flag: "a" });
  }
  writeFileSync(path, tail, { flag: "a" });
  return path;
}
