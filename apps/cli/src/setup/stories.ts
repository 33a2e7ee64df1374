// In the bundle, this takes the place of @seen/config's stories.ts. See build.mjs.
import { installedStories } from "@seen/config/stories";
import type { StoryIndexFactory } from "@seen/core";

/** The installed @seen/stories, or else the bundled one, whose model is set up on first use. */
export function optionalStories(root: string): StoryIndexFactory {
  return async (options) => {
    const factory = installedStories(root) ?? (await (await import("./story-model.ts")).bundledStories());
    return factory(options);
  };
}
