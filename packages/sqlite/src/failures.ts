import { SeenError } from "@seen/core";
import { messageOf } from "@seen/core/backend";

export const codeOf = (error: unknown): string => String((error as { code?: unknown }).code);
export const isBusy = (error: unknown): boolean => codeOf(error).startsWith("SQLITE_BUSY");
export const isDamage = (error: unknown): boolean => /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error));

export function failure(path: string, cause: unknown, writing: boolean): SeenError {
  if (cause instanceof SeenError) return cause;
  if (isDamage(cause)) {
    return new SeenError("store_damaged", `${path} is damaged: ${messageOf(cause)}. Restore a backup.`, { cause });
  }
  const message = `Cannot ${writing ? "write to" : "read"} ${path}: ${messageOf(cause)}.`;
  const advice = "Check the folder's permissions and free space.";
  return new SeenError(writing ? "write_failed" : "store_unavailable", `${message} ${advice}`, { cause });
}
