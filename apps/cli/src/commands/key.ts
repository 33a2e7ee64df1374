import { createCanonicalizer, explainKey, urlRulesOf } from "@seen/core/app";
import { readItems } from "@seen/formats";
import { type Command, EXIT, KEYS } from "../command.ts";
import { bytesOf, reportInvalid } from "../input.ts";
import { printLines } from "../terminal/output.ts";

export const command: Command = {
  takes: [{ ...KEYS, optional: true }],
  summary: "Print keys in the canonical form in which they are compared",
  flags: {
    explain: { help: "After a tab, name the rules that were applied" },
    consumer: { value: "NAME", help: "Use this consumer's URL settings" },
  },
  examples: ["seen key --explain 'http://www.example.com/post/?utm_source=rss'", "seen key < urls.txt"],
  async run({ project, args, flags }) {
    const rules = urlRulesOf(project.tracker.settingsOf(flags.text("consumer") ?? ""));
    const canonical = createCanonicalizer(rules);
    const oneLine = (key: string): string => key.replace(/[\r\n]/g, " ");
    const lineOf = (key: string): string => {
      if (!flags.on("explain")) return oneLine(canonical(key));
      const explained = explainKey(key, rules);
      return `${oneLine(explained.canonical)}\t${explained.applied.join(", ") || "unchanged"}`;
    };
    printLines(args.map(lineOf));
    let status: number = EXIT.done;
    for await (const { items, invalid, unit } of args.length > 0 ? [] : readItems(bytesOf("-"), { format: "lines" })) {
      printLines(items.map(({ value }) => lineOf(value as string)));
      reportInvalid(undefined, unit, invalid);
      if (invalid.length > 0) status = EXIT.partial;
    }
    return status;
  },
};
