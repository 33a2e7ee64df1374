import { createReadStream, existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import type { Project } from "@seen/config";
import { SeenError } from "@seen/core";
import { messageOf } from "@seen/core/app";
import type { BatchInput } from "@seen/formats";

/** Where a path leads once every link is followed, if that is a regular file in the folder. A pipe would hang. */
function fileWithin(folder: string, path: string): string | undefined {
  try {
    const real = realpathSync.native(resolve(folder, path));
    const inner = relative(realpathSync.native(folder), real);
    return inner.split(sep)[0] !== ".." && !isAbsolute(inner) && statSync(real).isFile() ? real : undefined;
  } catch {
    return undefined;
  }
}

async function* bytesOf(path: string): AsyncGenerator<Uint8Array> {
  try {
    yield* createReadStream(path);
  } catch (cause) {
    throw new SeenError("invalid_input", `cannot be read (${messageOf(cause)}).`, { cause });
  }
}

/** The files that an agent names. Their lines come back as keys, so only the project's own can be opened. */
export function projectFiles({ root, configPath }: Project, names: readonly string[]): BatchInput[] {
  // Some clients start their servers in / or the home folder, which nobody chose as a project.
  if ((root === dirname(root) || root === homedir()) && !existsSync(configPath)) {
    const fix = "Pass the items themselves, and ask the user to set this server up for a project's folder";
    throw new SeenError("invalid_input", `No file is read while the project's folder is ${root}. ${fix}.`);
  }
  return names.map((name) => ({
    name,
    open() {
      const path = fileWithin(root, name);
      if (path !== undefined) return { bytes: bytesOf(path), size: statSync(path).size };
      // One message for missing and outside, so that it tells nothing about other folders.
      const problem = `is not a file inside the project's folder, ${root}`;
      const fix = "Save the download there and pass its path; seen requests no URL";
      throw new SeenError("invalid_input", `${JSON.stringify(name)} ${problem}. ${fix}.`);
    },
  }));
}
