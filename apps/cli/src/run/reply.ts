import { GiveUp, RetryLater } from "@seen/core";
import { waitIn } from "@seen/core/app";
import { EXIT } from "../command.ts";
import { say } from "../terminal/output.ts";
import { MAX_RESULT, type Written } from "./result-files.ts";

const MAX_REASON = 500;

/** Gives the result of a command that has succeeded, and throws what any other ending means. */
export function replyOf(code: number | null, killedBy: string | null, written?: Written): string | undefined {
  if (code === EXIT.done) {
    if (!written?.isCut) return written?.text;
    say(`warning: a result of over ${MAX_RESULT} bytes is not kept.`);
    return undefined;
  }
  if (code === EXIT.later) throw new RetryLater(`${waitIn(written?.text ?? "")}ms`);
  const ending = killedBy ? `killed by ${killedBy}` : `exit status ${code}`;
  const message = written ? `${ending}: ${written.text.slice(0, MAX_REASON)}` : ending;
  throw code === EXIT.never ? new GiveUp(message) : new Error(message);
}
