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

/** One letter for each item: n(ew), u(pdated), s(een), or k for skipped. */
export async function verdicts(seen, items, options?) {
  const buckets = await seen.bulkFilter("c", items, options);
  const letters = { new: "n", updated: "u", already_seen: "s", skipped: "k" };
  return items.map((item) => letters[Object.keys(letters).find((name) => buckets[name]?.includes(item))]).join("");
}

/** Checks a poll and marks what is fresh in it, as a job does. */
export async function poll(seen, items) {
  const letters = await verdicts(seen, items);
  await seen.markSurfaced(
    "c",
    items.filter((_, at) => "nu".includes(letters[at])),
  );
  return letters;
}

export const fail = () => Promise.reject(new Error("down"));

export const keyed = (...keys) => keys.map((key) => ({ key }));
export const reasons = async (seen) =>
  (await seen.pending("c")).map(({ key, reason, attempts }) => `${key} ${reason} ${attempts}`);

/** The keys that a run acts on, in order. */
export async function acted(seen, items, options?, failing = []) {
  const keys = [];
  await seen.process("c", items, ({ key }) => keys.push(key) && (!failing.includes(key) || fail()), options);
  return keys.join("");
}
