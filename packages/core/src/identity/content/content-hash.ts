import { hash } from "node:crypto";
import { normalizeTitle, plainText } from "./normalize-text.ts";

export const HASH_VERSION = 1;

export function contentHash(text: string): string | undefined {
  const normal = normalizeTitle(plainText(text));
  return normal ? hash("sha256", normal) : undefined;
}
