import { createRequire } from "node:module";
import { join } from "node:path";
import { SeenError, type StoryIndexFactory } from "@seen/core";
import { howToInstall } from "./how-to-install.ts";

const PACKAGE = "@seen/stories";

/** The optional package, from the project or else from beside seen itself. */
export function installedStories(root: string): StoryIndexFactory | undefined {
  const load = createRequire(join(root, "package.json"));
  let path: string;
  try {
    // A CommonJS bundle has no `import.meta`.
    path = load.resolve(PACKAGE, { paths: [root, import.meta.dirname ?? root] });
  } catch {
    return undefined;
  }
  const stories: typeof import("@seen/stories") = load(path);
  return stories.storyIndex();
}

/** Loads the optional package on first use. */
export function optionalStories(root: string): StoryIndexFactory {
  return async (options) => {
    const installed = installedStories(root);
    if (installed) return installed(options);
    const fix = `${howToInstall("stories")}; or turn sameStory off`;
    throw new SeenError("missing_dependency", `sameStory needs the package ${PACKAGE}. ${fix}.`);
  };
}
