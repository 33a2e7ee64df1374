import { Project } from "@seen/config";
import { type Finding, SeenError } from "@seen/core";
import { messageOf, printable } from "@seen/core/app";
import { ANY_CONSUMER, type Command, EXIT, JSON_FLAG } from "../command.ts";
import { print, printJson } from "../terminal/output.ts";
import { bold } from "../terminal/table.ts";
import { inFlags } from "../terminal/wording.ts";

type Problem = Omit<Finding, "fix"> & { readonly fix?: string; readonly consumer?: string };

const OF_ONE_CONSUMER = ["stale_claims", "given_up", "long_pending"];

/** An error's message says what to do already. */
function asProblem(error: unknown): Problem[] {
  return [{ code: error instanceof SeenError ? error.code : "error", message: messageOf(error) }];
}

async function examine(project: Project, only: string): Promise<Problem[]> {
  const problems: Problem[] = only ? [] : await project.diagnose().catch(asProblem);
  const unreachable = problems.some(({ code }) => code === "store_unavailable");
  try {
    for (const consumer of only ? [only] : unreachable ? [] : await project.consumers()) {
      const found = await project.tracker.diagnose(consumer).catch(asProblem);
      problems.push(...found.map((problem) => ({ consumer, ...problem })));
    }
  } catch (error) {
    problems.push(...asProblem(error));
  }
  // Consumers that share a server share its problems.
  const key = ({ code, consumer, message }: Problem): string =>
    (OF_ONE_CONSUMER.includes(code) ? `${consumer}` : "") + message;
  return problems
    .filter((problem, at) => problems.findIndex((other) => key(other) === key(problem)) === at)
    .map(({ consumer, code, message, fix }) => ({
      consumer,
      code,
      message: inFlags(message, consumer),
      fix: fix && inFlags(fix, consumer),
    }));
}

export const command: Command = {
  takes: [ANY_CONSUMER],
  summary: "Look for what could lose history or stop a job; exit with 1 if there is any",
  flags: JSON_FLAG,
  examples: ["seen doctor"],
  async run({ projectOptions, consumer, flags }) {
    const project = new Project({ ...projectOptions, onWarning: () => {} });
    const problems = await examine(project, consumer).finally(() => project.close());
    if (flags.on("json")) printJson(problems);
    else if (problems.length === 0) print(`No problems found. The state folder is ${project.stateDir}.\n`);
    else {
      for (const { consumer: name, code, message, fix } of problems) {
        print(`${bold(name ? `${name}: ${code}` : code)}\n  ${printable(message)}\n`);
        if (fix) print(`  Fix: ${printable(fix)}\n`);
      }
    }
    return problems.length > 0 ? EXIT.no : EXIT.done;
  },
};
