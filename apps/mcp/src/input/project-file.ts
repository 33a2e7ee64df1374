import { createReadStream, existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import type { Project } from "@seen/config";
import { SeenError } from "@seen/core";
import { messageOf } from "@seen/core/app";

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

/** The real path of a file that an agent may read. Its lines come back as keys, so it must be the project's own. */
export function projectFile({ root, configPath }: Project, file: string): string {
  // Some clients start their servers in / or the home folder, which nobody chose as a project.
  if ((root === dirname(root) || root === homedir()) && !existsSync(configPath)) {
    const fix = "Start `seen mcp` in the project's folder, or pass `items`";
    throw new SeenError("invalid_input", `No file is read while the project's folder is ${root}. ${fix}.`);
  }
  const real = fileWithin(root, file);
  if (real !== undefined) return real;
  // One message for missing and outside, so that it tells nothing about other folders.
  const fix = "Save the download there and pass its path; seen requests no URL";
  throw new SeenError(
    "invalid_input",
    `${JSON.stringify(file)} is not a file inside the project's folder, ${root}. ${fix}.`,
  );
}

export async function* bytesOf(path: string): AsyncGenerator<Uint8Array> {
  try {
    yield* createReadStream(path);
  } catch (cause) {
    throw new SeenError("invalid_input", `cannot be read (${messageOf(cause)}).`, { cause });
  }
}
