import { createTracker, memory } from "../src/index.ts";

export const START = Date.UTC(2026, 0, 1);
export const post = (path, fields = {}) => ({ url: `https://site.example/${path}`, ...fields });
export const posts = (...paths) => paths.map((path) => post(path));

/** A tracker on memory, with its warnings and a clock that the test moves. */
export function tracked({ backend = memory(), ...options } = {}) {
  const warnings = [];
  const clock = { now: START };
  const seen = createTracker({ backend, now: () => clock.now, onWarning: (one) => warnings.push(one), ...options });
  return { seen, backend, warnings, clock };
}

/** The same storage, with `before` awaited ahead of every update. It can fail the update by throwing. */
export function intercepted(backend, before) {
  return {
    ...backend,
    async open(...args) {
      const store = await backend.open(...args);
      const update = async (query, decide) => {
        await before();
        await store.update(query, decide);
      };
      return { ...store, update };
    },
  };
}

export function gate() {
  let open: () => void;
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

export async function exported(seen, options?) {
  const lines = [];
  for await (const page of seen.export("c", options)) lines.push(...page);
  return lines;
}
