import type { Script } from "node:vm";

const FIRST_DEADLINE = 500;
/** Once a pattern has been slow, a feed full of such bodies must not cost half a second each. */
const LATER_DEADLINE = 10;

/**
 * Makes the function that removes these patterns from a text. One that is too slow on a text leaves it whole, which
 * can only cause an update. A script is the only kind of code that Node can stop in the middle of a match.
 */
export function textRemover(patterns: readonly string[], onSlow: (pattern: string) => void): (text: string) => string {
  const compiled = patterns.map((pattern) => new RegExp(pattern, "gim"));
  let timeout = FIRST_DEADLINE;
  let sandbox: { script: Script; context: { work?: () => void } } | undefined;
  return (text) => {
    const vm = process.getBuiltinModule("node:vm");
    sandbox ??= { script: new vm.Script("work()"), context: vm.createContext({}) };
    let rest = text;
    let done = 0;
    sandbox.context.work = () => {
      for (; done < compiled.length; done++) rest = rest.replace(compiled[done] as RegExp, "");
    };
    try {
      sandbox.script.runInContext(sandbox.context, { timeout });
    } catch {
      // On a busy machine the deadline can also pass with the work done.
      if (done === compiled.length) return rest;
      if (timeout === FIRST_DEADLINE) onSlow(patterns[done] as string);
      timeout = LATER_DEADLINE;
    }
    return rest;
  };
}
