import type { Project, ProjectOptions } from "@seen/config";
import { SeenError, type Settings } from "@seen/core";

/** `never` and `later` are EX_DATAERR and EX_TEMPFAIL, as mail programs use them. */
export const EXIT = { done: 0, no: 1, error: 2, partial: 3, never: 65, later: 75 } as const;

/** The exit status of work on several things. */
export function statusOf(done: number, failed: number): number {
  if (failed === 0) return EXIT.done;
  return done === 0 ? EXIT.error : EXIT.partial;
}

export interface Flag {
  /** What the flag takes, as shown in the help. A flag without one is a switch. */
  readonly value?: string;
  readonly help: string;
  /** May be repeated. */
  readonly list?: boolean;
}

export type Flags = Readonly<Record<string, Flag>>;

/** The flags as given. */
export class Given {
  readonly #values: Record<string, unknown>;

  constructor(values: Record<string, unknown>) {
    this.#values = values;
  }

  text(name: string): string | undefined {
    return this.#values[name] as string | undefined;
  }

  on(name: string): boolean | undefined {
    return this.#values[name] as boolean | undefined;
  }

  each(name: string): string[] | undefined {
    return this.#values[name] as string[] | undefined;
  }

  /** As `each`, and cut at commas. */
  list(name: string): string[] | undefined {
    return this.each(name)?.flatMap((value) => value.split(",").map((part) => part.trim()));
  }

  count(name: string, least = 0): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw usageError(
      `--${name} takes a whole number${least ? ` of ${least} or more` : ""}, such as 100; got "${text}".`,
    );
  }
}

export interface Call {
  /** The arguments before `--`. For a command that takes a consumer, those after it. */
  readonly args: string[];
  /** The arguments after `--`, for a command that runs a program. */
  readonly rest: string[];
  /** "" for a command that takes none, or when an optional one is not given. */
  readonly consumer: string;
  readonly flags: Given;
  readonly projectOptions: ProjectOptions;
  /** Opened on first use. */
  readonly project: Project;
}

export interface Argument {
  readonly name: string;
  readonly optional?: boolean;
  readonly many?: boolean;
}

export const CONSUMER: Argument = { name: "CONSUMER" };
export const ANY_CONSUMER: Argument = { ...CONSUMER, optional: true };
export const FILES: Argument = { name: "FILE", optional: true, many: true };
export const KEY: Argument = { name: "KEY" };
export const KEYS: Argument = { ...KEY, many: true };

export interface Command {
  readonly takes: readonly Argument[];
  /** What follows `--` is a program and its arguments. */
  readonly runsProgram?: boolean;
  /** The settings that matter most here, for its help. */
  readonly settings?: readonly (keyof Settings)[];
  readonly summary: string;
  /** Lines for its help, after the examples. */
  readonly notes?: readonly string[];
  readonly flags?: Flags;
  readonly examples: readonly string[];
  /** Gives the exit status. */
  run(call: Call): Promise<number>;
}

export const JSON_FLAG: Flags = { json: { help: "Print the result as JSON" } };
export const SOURCE_FLAG: Flags = { source: { value: "NAME", help: "Match an id only within this source_id" } };
export const DRY_RUN_FLAG: Flags = { "dry-run": { help: "Say what would happen, and change nothing" } };

export function usageError(message: string): SeenError {
  return new SeenError("invalid_settings", message);
}
