import { join, resolve } from "node:path";
import {
  type Backend,
  type ConsumerOptions,
  createTracker,
  type Finding,
  type MigrateOptions,
  type MigrateResult,
  mergeSettings,
  messageOf,
  SeenError,
  type Settings,
  type Tracker,
  type TrackerOptions,
} from "@seen/core";
import { Backends, hasState, peek } from "./backends.ts";
import { CONFIG_NAME, type Config, findRoot, readConfig, writeBackend } from "./config-file.ts";
import { optionalStories } from "./stories.ts";

export interface ProjectOptions extends Pick<TrackerOptions, "onWarning" | "stories" | "now"> {
  /** Where to start looking for the config and the state. Default: the working folder. */
  readonly cwd?: string | undefined;
  /** As `--state-dir`. */
  readonly stateDir?: string | undefined;
  /** As `--backend`: for every consumer, over the config. */
  readonly backend?: string | undefined;
  /** As flags: for every consumer, over the config. */
  readonly settings?: Settings | undefined;
  readonly env?: NodeJS.ProcessEnv | undefined;
}

/** A folder's config and state, as the CLI sees them. */
export class Project {
  readonly root: string;
  readonly stateDir: string;
  readonly configPath: string;
  readonly tracker: Tracker;
  /** Set when a flag or SEEN_BACKEND overrides the config. */
  readonly overridden: boolean;
  readonly #options: ProjectOptions;
  readonly #backends: Backends;
  readonly #default: Backend;
  readonly #consumers = new Map<string, ConsumerOptions>();

  constructor(options: ProjectOptions = {}) {
    const { cwd = process.cwd(), env = process.env, settings: flags = {}, onWarning, now } = options;
    if (options.stateDir === "") throw new SeenError("invalid_settings", "The state folder's name is empty.");
    this.#options = options;
    this.root = findRoot(cwd);
    this.stateDir = resolve(cwd, options.stateDir ?? (env.SEEN_STATE_DIR || join(this.root, ".state")));
    this.configPath = join(this.root, CONFIG_NAME);
    this.#backends = new Backends(this.stateDir, env);

    const { $schema, backend = "jsonl", consumers = {}, ...shared }: Config = readConfig(this.configPath);
    const override = options.backend ?? (env.SEEN_BACKEND || undefined);
    this.overridden = override !== undefined;
    this.#default = this.#backends.get(override ?? backend);
    for (const [name, { backend: own = backend, ...settings }] of Object.entries(consumers)) {
      this.#consumers.set(name, { ...mergeSettings(settings, flags), backend: this.#backends.get(override ?? own) });
    }
    this.tracker = createTracker({
      ...mergeSettings(shared, flags),
      backend: this.#default,
      consumers: Object.fromEntries(this.#consumers),
      stories: options.stories ?? optionalStories(this.root),
      beforeFirstRun: (consumer) => this.#refuseIfElsewhere(consumer),
      onWarning,
      now,
    });
  }

  /** The consumers that are configured, or have state in the default backend or the state folder. */
  async consumers(): Promise<string[]> {
    const local = await Promise.all(this.#backends.local().map((spec) => this.#backends.get(spec).consumers()));
    return [...new Set([...(await this.tracker.consumers()), ...local.flat()])].sort();
  }

  /** Whether the consumer has state in its own backend or in the state folder. */
  async hasState(consumer: string): Promise<boolean> {
    return (await hasState(this.#backendOf(consumer), consumer)) || (await this.#elsewhere(consumer)).length > 0;
  }

  /** Moves a consumer to `jsonl`, `sqlite` or a Redis URL, and points the config there. */
  async migrate(consumer: string, to: string, options: MigrateOptions = {}): Promise<MigrateResult | undefined> {
    const written = this.#backends.withoutPassword(to);
    const target = this.#backends.get(to);
    const configured = this.#backendOf(consumer);
    let result: MigrateResult | undefined;
    if (configured !== target && (await hasState(configured, consumer))) {
      result = await this.tracker.migrate(consumer, target, options);
    } else if (!(await this.#isUsable(target, consumer)) || configured !== target) {
      // The config names the new backend already, and the history has yet to follow.
      const source = (await this.#elsewhere(consumer))
        .map((spec) => this.#backends.get(spec))
        .find((one) => one !== target);
      if (source || !(await this.#isUsable(target, consumer))) {
        const { onWarning } = this.#options;
        const tracker = createTracker({
          ...this.tracker.settingsOf(consumer),
          backend: source ?? configured,
          onWarning,
        });
        result = await tracker.migrate(consumer, target, options);
      }
    }
    if (options.dryRun) return result;
    writeBackend(this.configPath, consumer, written);
    this.#consumers.set(consumer, { ...this.#consumers.get(consumer), backend: target });
    return result;
  }

  /** What is wrong with the default backend itself, which no consumer may have used yet. */
  async diagnose(): Promise<Finding[]> {
    return (await (await peek(this.#default, "-")).diagnose?.()) ?? [];
  }

  /** Why SQLite cannot be used on this machine, if it cannot. */
  sqliteProblem(): Promise<string | undefined> {
    const isDriver = (error: unknown): boolean => error instanceof SeenError && error.code === "missing_dependency";
    return this.#backends
      .get("sqlite")
      .consumers()
      .then(
        () => undefined,
        (error) => (isDriver(error) ? messageOf(error) : undefined),
      );
  }

  async close(): Promise<void> {
    await this.tracker.close();
    await this.#backends.close();
  }

  #backendOf(consumer: string): Backend {
    return this.#consumers.get(consumer)?.backend ?? this.#default;
  }

  /** The error that using this backend for the consumer gives because of a migration, if any. */
  #movedFrom(backend: Backend, consumer: string): Promise<SeenError | undefined> {
    const looked = createTracker({ backend, onWarning: () => {} }).bulkFilter(consumer, []);
    return looked.then(
      () => undefined,
      (error) => (error instanceof SeenError && error.code === "store_moved" ? error : Promise.reject(error)),
    );
  }

  async #isUsable(backend: Backend, consumer: string): Promise<boolean> {
    return (await hasState(backend, consumer)) && !(await this.#movedFrom(backend, consumer));
  }

  /** The local backends, other than its own, that hold state of the consumer; those still in use first. */
  async #elsewhere(consumer: string): Promise<string[]> {
    const found: string[] = [];
    for (const spec of this.#backends.local()) {
      const backend = this.#backends.get(spec);
      if (backend === this.#backendOf(consumer) || !(await hasState(backend, consumer))) continue;
      if (await this.#movedFrom(backend, consumer)) found.push(spec);
      else found.unshift(spec);
    }
    return found;
  }

  /** Starting fresh beside a history would repeat all of it. */
  async #refuseIfElsewhere(consumer: string): Promise<void> {
    const [spec] = await this.#elsewhere(consumer);
    if (spec === undefined) return;
    const { name } = this.#backendOf(consumer);
    const moved = await this.#movedFrom(this.#backends.get(spec), consumer);
    const restore = `seen export ${consumer} --backend ${spec} --backup`;
    const advice = moved
      ? `${moved.message} If that state is lost, \`${restore}\` gives the history up to the move.`
      : `Its history is in ${spec}. Run \`seen migrate ${consumer} --to ${name}\`, or use --backend ${spec}.`;
    throw new SeenError("state_elsewhere", `Consumer "${consumer}" has no state in ${name}. ${advice}`);
  }
}
