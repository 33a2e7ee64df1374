import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { configJsonSchema } from "@seen/config";
import { type Command, EXIT } from "../command.ts";
import { say } from "../terminal/output.ts";

const GIT_RULES = {
  ".gitattributes": ["*.jsonl merge=union", "seen.db binary"],
  ".gitignore": ["seen.db-*"],
};

/** Whether anything was missing. */
function addLines(path: string, wanted: string[]): boolean {
  const text = existsSync(path) ? readFileSync(path, "utf8") : "";
  const missing = wanted.filter((line) => !text.split(/\r?\n/).includes(line));
  if (missing.length > 0)
    appendFileSync(path, `${text === "" || text.endsWith("\n") ? "" : "\n"}${missing.join("\n")}\n`);
  return missing.length > 0;
}

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

export const command: Command = {
  usage: "",
  summary: "Write a starter config, and git rules for committed state",
  examples: ["seen init"],
  async run({ project: { root, stateDir, configPath } }) {
    mkdirSync(stateDir, { recursive: true });
    const schemaPath = join(root, "seen.schema.json");
    writeFileSync(schemaPath, json(configJsonSchema()));
    if (existsSync(configPath)) say(`kept ${configPath}`);
    else {
      const $schema = `./${relative(root, schemaPath).replaceAll(sep, "/")}`;
      writeFileSync(configPath, json({ $schema, backend: "jsonl", keep: 1000, consumers: {} }), { flag: "wx" });
      say(`wrote ${configPath}`);
    }
    say(`wrote ${schemaPath}`);
    for (const [name, lines] of Object.entries(GIT_RULES)) {
      if (addLines(join(stateDir, name), lines)) say(`wrote ${join(stateDir, name)}`);
    }
    return EXIT.done;
  },
};
