import { SeenError } from "@seen/core";
import { readItems } from "@seen/formats";

/** A feed's entries, each with the source and date that the command would give it, so that copies have them too. */
export async function readFeed(base64: unknown, encoding: unknown): Promise<object> {
  if (typeof base64 !== "string" || (typeof encoding !== "string" && encoding !== undefined))
    throw new SeenError("invalid_settings", "The feed must be given in base64, and its `encoding` as a name.");
  const chunks = [];
  for await (const chunk of readItems([Buffer.from(base64, "base64")], { format: "feed", encoding }))
    chunks.push(chunk);
  // As an empty list, it would say that everything has left the source.
  if (chunks.length === 0) throw new SeenError("invalid_input", "The feed is empty. Did the download fail?");
  if (chunks.some(({ kind }) => kind !== "feed"))
    throw new SeenError(
      "invalid_input",
      "This JSON is no JSON Feed. Check the source, or parse it and pass its items.",
    );
  const items = chunks.flatMap(({ items, source }) =>
    items.map(({ value }) => {
      const entry = value as Record<string, unknown>;
      return { ...entry, published: entry.published ?? entry.updated, source_id: entry.source_id ?? source };
    }),
  );
  return { items, invalid: chunks.flatMap(({ invalid }) => invalid) };
}
