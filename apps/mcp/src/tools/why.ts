import * as z from "zod";
import { consumer, count, defineTool, item, NO_ANSWER, READS } from "../tool.ts";
import { mention, record, recordOf, textOf } from "../views.ts";

const MAX_MATCHES = 20;

const match = z.object({
  matched: z.string().describe("key, url, id, content, title or imported_hash"),
  seen_at: z.string().optional(),
  source_id: z.string().optional(),
  pruned: z.boolean().describe("Only its fingerprint is left"),
  record: record.optional(),
});
const retelling = mention.extend({ score: z.number().optional(), reason: z.string().optional() });

export const why = defineTool({
  name: "seen_why",
  title: "Explain a verdict",
  description:
    "Says what is stored about an item: what matched, when, from which source, and its story if it has one. " +
    "A string matches a key, a URL or an id.",
  hints: READS,
  input: z.strictObject({ consumer, item }),
  output: z.object({
    key: z.string().describe("In canonical form"),
    status: z.enum(["new", "updated", "already_seen"]),
    matches: z.array(match).describe(`The last ${MAX_MATCHES} stored versions, oldest first`),
    versions: count.describe("How many are stored in all"),
    forgotten_at: z.string().optional(),
    claim: z.object({ attempts: count, held_until: z.string().optional() }).optional(),
    story: z.object({ first: mention, others: z.array(retelling) }).optional(),
  }),
  onFailure: NO_ANSWER,
  async run({ consumer, item }, { project }) {
    const explanation = await project.tracker.why(consumer, item);
    const matches = explanation.matches
      .slice(-MAX_MATCHES)
      .map((one) => ({ ...one, source_id: textOf(one.source_id), record: one.record && recordOf(one.record) }));
    return { ...explanation, matches, versions: explanation.matches.length };
  },
});
