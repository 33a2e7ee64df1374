import type { Tracker } from "@seen/core";
import { Project, type ProjectOptions } from "./project.ts";

export { CONFIG_NAME, type Config } from "./config-file.ts";
export { configJsonSchema } from "./json-schema.ts";
export { Project, type ProjectOptions };

/** A tracker with the same config, state folder and backends as the CLI would use here. */
export async function openTracker(options: ProjectOptions = {}): Promise<Tracker> {
  return new Project(options).tracker;
}
