import { closeSync, openSync, readSync } from "node:fs";
import type { SeenError } from "@seen/core";
import which from "which";
import { usageError } from "../command.ts";

export function cannotStart(name: string, why: string): SeenError {
  return usageError(`Cannot start "${name}": ${why}.`);
}

function firstLine(path: string): string {
  const head = Buffer.alloc(256);
  try {
    const fd = openSync(path, "r");
    const length = readSync(fd, head);
    closeSync(fd);
    return head.toString("utf8", 0, length).split("\n", 1)[0] as string;
  } catch {
    // A program may be executable without being readable.
    return "";
  }
}

/** The programs that a `#!` line needs. `env` with options or variables of its own is left to itself. */
function interpretersOf(path: string): string[] {
  const [, program, argument] = /^#![ \t]*([^ \t]+)[ \t]*([^ \t]*)/.exec(firstLine(path)) ?? [];
  if (program === undefined || process.platform === "win32") return [];
  return program.endsWith("/env") && argument && !/^-|=/.test(argument) ? [program, argument] : [program];
}

/** Call before any item is claimed, which under at-most-once would use it up. */
export async function checkStartable(name: string): Promise<void> {
  const path = await which(name, { nothrow: true });
  if (!path) {
    throw cannotStart(name, "it is not found or not executable. It is run without a shell; for one, use -- sh -c '…'");
  }
  for (const interpreter of interpretersOf(path)) {
    if (interpreter.endsWith("\r")) throw cannotStart(name, "it has Windows line endings. Save it with LF");
    if (!(await which(interpreter, { nothrow: true }))) {
      throw cannotStart(name, `its first line names ${interpreter}, which is not found`);
    }
  }
}
