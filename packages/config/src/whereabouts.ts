import { type Backend, createTracker, SeenError } from "@seen/core";
import type { Store } from "@seen/core/backend";
import type { Backends } from "./backends.ts";

/** What one backend holds of a consumer. */
export interface Holding {
  readonly backend: Backend;
  /** Set when a migration has retired this copy, or is still at work on it. */
  readonly moved: SeenError | undefined;
}

/** For reading a store's header or settings, which needs nothing of a tracker. */
export function peek(backend: Backend, consumer: string): Promise<Store> {
  return backend.open(consumer, { fingerprintOf: () => undefined, scheme: "", warn: () => {} });
}

export async function hasState(backend: Backend, consumer: string): Promise<boolean> {
  return (await (await peek(backend, consumer)).read({})).header !== undefined;
}

async function holdingIn(backend: Backend, consumer: string): Promise<Holding | undefined> {
  if (!(await hasState(backend, consumer))) return undefined;
  try {
    await createTracker({ backend, onWarning: () => {} }).bulkFilter(consumer, []);
    return { backend, moved: undefined };
  } catch (error) {
    if (error instanceof SeenError && error.code === "store_moved") return { backend, moved: error };
    throw error;
  }
}

/** The consumer's state in the state folder, outside `except`: the copy in use if there is one, else a retired one. */
export async function localHolding(
  backends: Backends,
  consumer: string,
  except: Backend,
): Promise<Holding | undefined> {
  let retired: Holding | undefined;
  for (const backend of backends.local().filter((local) => local !== except)) {
    const holding = await holdingIn(backend, consumer);
    if (holding && !holding.moved) return holding;
    retired ??= holding;
  }
  return retired;
}

/** The backend to migrate from, or undefined if the history is in `target` already. */
export async function sourceFor(
  backends: Backends,
  consumer: string,
  own: Backend,
  target: Backend,
): Promise<Backend | undefined> {
  if (own !== target && (await hasState(own, consumer))) return own;
  // The config was changed first, so the history has to be looked for.
  const there = await holdingIn(target, consumer);
  if (there && !there.moved) return undefined;
  const local = await localHolding(backends, consumer, target);
  if (local) return local.backend;
  const hint = "If its history is in another backend, name that one with `backend`.";
  if (there?.moved) throw new SeenError("store_moved", `${there.moved.message} ${hint}`);
  throw new SeenError("state_missing", `Consumer "${consumer}" has no state to migrate. ${hint}`);
}

/** Starting fresh beside a history would repeat all of it. */
export async function refuseIfElsewhere(backends: Backends, consumer: string, own: Backend): Promise<void> {
  const found = await localHolding(backends, consumer, own);
  if (!found) return;
  const { name } = found.backend;
  const restore = `seen export ${consumer} --backend ${name} --backup`;
  const migrate = `seen migrate ${consumer} --to ${backends.argumentFor(own)}`;
  const advice = found.moved
    ? `${found.moved.message} If that state is lost, \`${restore}\` gives the history up to the move.`
    : `Its history is in ${name}. Run \`${migrate}\`, or use \`backend: "${name}"\`.`;
  throw new SeenError("state_elsewhere", `Consumer "${consumer}" has no state in ${own.name}. ${advice}`);
}
