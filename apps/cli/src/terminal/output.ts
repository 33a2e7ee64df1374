import { fstatSync, writeSync } from "node:fs";
import { SeenError } from "@seen/core";
import { messageOf, printable } from "@seen/core/app";
import { exactJson } from "@seen/formats";

/** The reader has gone, as `head` does. That is no failure. */
export class ClosedPipe extends Error {}

const pause = new Int32Array(new SharedArrayBuffer(4));

/** Returns only when the text is written, so that `--mark` records nothing that was not. */
function write(fd: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; ) {
    try {
      at += writeSync(fd, bytes, at);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(pause, 0, 0, 1);
    }
  }
}

/** Asks the stream only about devices, since making it is a tenth of a short run. */
export function isTerminal(fd: 0 | 1 | 2): boolean {
  // `bigint`, because after a plain stat of a pipe Node 20 stops following symlinks when it resolves modules.
  return fstatSync(fd, { bigint: true }).isCharacterDevice() && process.getBuiltinModule("node:tty").isatty(fd);
}

export function print(text: string): void {
  try {
    write(1, text);
  } catch (cause) {
    if (/^(EPIPE|ECONNRESET|EOF)$/.test((cause as NodeJS.ErrnoException).code ?? "")) throw new ClosedPipe();
    throw new SeenError("write_failed", `Cannot write the output: ${messageOf(cause)}`, { cause });
  }
}

/** Lines of data. On a terminal, control characters are shown as the escapes that JSON would use. */
export function printLines(lines: readonly string[]): void {
  const shown = (line: string): string =>
    line.replace(/[^\t -~]/g, (char) =>
      printable(char) === char ? char : `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
  if (lines.length > 0) print(`${(isTerminal(1) ? lines.map(shown) : lines).join("\n")}\n`);
}

export function printJson(value: object): void {
  printLines([exactJson(value)]);
}

/** A mistyped command can put a URL into any message. Only in a backend's URL is `/` taken as part of a password, and the user name as a secret too. */
export function withoutPasswords(text: string): string {
  return text
    .replace(/((?:redis|postgres)[+\w]*:\/\/)\S+@/gi, "$1***@")
    .replace(/(:\/\/[^\s/:]*:)[^\s/]+@/g, "$1***@")
    .replace(/(password=)[^\s"']+/gi, "$1***");
}

/** One line on standard error. */
export function say(message: string): void {
  try {
    write(2, `seen: ${withoutPasswords(printable(message))}\n`);
  } catch {
    // With standard error closed there is nobody to tell.
  }
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
