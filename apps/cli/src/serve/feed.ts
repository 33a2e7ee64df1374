import { SeenError } from "@seen/core";
import { readFeed } from "@seen/formats";

export async function feedIn(base64: unknown, encoding: unknown): Promise<object> {
  if (typeof base64 !== "string" || (typeof encoding !== "string" && encoding !== undefined))
    throw new SeenError("invalid_settings", "The feed must be given in base64, and its `encoding` as a name.");
  const { entries, invalid } = await readFeed(Buffer.from(base64, "base64"), { encoding });
  return { items: entries, invalid };
}
