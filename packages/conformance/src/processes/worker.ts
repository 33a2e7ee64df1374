import { once } from "node:events";
import { setImmediate as yieldTurn } from "node:timers/promises";
import { createTracker, type HandlerContext, type ProcessOptions } from "@seen/core";
import { openBackend, type Place } from "../factory.ts";
import { numbered, type Post } from "../items.ts";

// The program of a child process. Other modules may import only its types.

export type Task =
  | { readonly do: "check" | "mark"; readonly items: readonly Post[] }
  | { readonly do: "forget"; readonly items: readonly Post[] }
  | { readonly do: "mark-until-killed"; readonly prefix: string; readonly keep?: number | undefined }
  | {
      readonly do: "process" | "stall" | "die-in-step";
      readonly items: readonly Post[];
      readonly options: ProcessOptions;
    };

export interface Assignment {
  readonly factory: string;
  readonly place: Place;
  readonly consumer: string;
  readonly task: Task;
}

/** Items that were found new, acknowledged as marked, or acted on. */
export interface Report {
  readonly urls: readonly string[];
  readonly attempt?: number;
  readonly idempotencyKey?: string;
  readonly abortedWith?: string;
}

const say = (line: string): Promise<unknown> => new Promise((sent) => process.stdout.write(`seen ${line}\n`, sent));
const report = (items: readonly Post[], more: Partial<Report> = {}): Promise<unknown> =>
  say(JSON.stringify({ urls: items.map(({ url }) => url), ...more }));

async function act(item: Post, { attempt, idempotencyKey }: HandlerContext): Promise<void> {
  await report([item], { attempt, idempotencyKey });
  await yieldTurn();
}

async function stall(item: Post, context: HandlerContext): Promise<void> {
  const { signal } = context;
  const reported = report([item], { idempotencyKey: context.idempotencyKey });
  // Stopped from inside, and before any renewal can begin, so that it holds no lock of the store.
  process.kill(process.pid, "SIGSTOP");
  await reported;
  if (!signal.aborted) await once(signal, "abort");
  await report([], { abortedWith: signal.reason.code });
  throw signal.reason;
}

/** Reports each destination as a URL, and dies with the second in hand. */
function dieInStep(_: Post, { fanOut }: HandlerContext): Promise<unknown> {
  return fanOut(["mail", "chat", "pager"], async (url, { idempotencyKey }) => {
    await report([{ url }], { idempotencyKey });
    if (url === "chat") process.kill(process.pid, "SIGKILL");
  });
}

const HANDLERS = { process: act, stall, "die-in-step": dieInStep };

const { factory, place, consumer, task }: Assignment = JSON.parse(process.argv[2] as string);
const seen = createTracker({ backend: await openBackend(factory, place), onWarning: () => {} });
await say("ready");
await once(process.stdin.resume(), "end");

switch (task.do) {
  case "check":
    await report((await seen.bulkFilter(consumer, task.items)).new);
    break;
  case "mark":
    await seen.markSurfaced(consumer, task.items);
    break;
  case "forget":
    await seen.forget(consumer, task.items);
    break;
  case "process":
  case "stall":
  case "die-in-step":
    await seen.process(consumer, task.items, HANDLERS[task.do], task.options);
    break;
  default:
    for (let batch = 0; ; batch++) {
      const items = numbered(25, `${task.prefix}/${batch}/`);
      await seen.markSurfaced(consumer, items);
      await report(items);
      if (task.keep !== undefined) await seen.prune(consumer, { keep: task.keep });
    }
}
await seen.close();
