import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { ROOT } from "./sandbox.ts";

const built = (name) => JSON.stringify(pathToFileURL(join(ROOT, "packages", name, "dist/index.js")));

/**
 * Runs `body` in a new process, with `seen` as a tracker on the backend, and gives what it returns.
 * There, `codeOf(promise)` is the code that it fails with. `fileLimit` is the most bytes that a file may hold.
 * `unprivileged` makes permissions count, which they do not for root.
 */
export async function inChild(name, options, body, { fileLimit, unprivileged, startAt = 0 } = {}) {
  const script = `
    import * as fs from "node:fs";
    import { tmpdir } from "node:os";
    import { createTracker } from ${built("core")};
    import { ${name} as backend } from ${built(name)};
    const open = (options) => createTracker({ backend: backend(options), onWarning() {} });
    const codeOf = (promise) => promise.then(() => "no error", (error) => error.code);
    if (${unprivileged} && process.getuid() === 0) {
      // Native modules load on first use, and the other user may not be able to read this checkout.
      const dir = fs.mkdtempSync(tmpdir() + "/seen-test-");
      const first = open({ dir, path: dir + "/seen.db" });
      await first.markSurfaced("job", "a");
      await first.close();
      fs.rmSync(dir, { recursive: true });
      process.setgid(65534);
      process.setuid(65534);
    }
    const seen = open(${JSON.stringify(options)});
    await new Promise((resolve) => setTimeout(resolve, Math.max(${startAt} - Date.now(), 0)));
    console.log(JSON.stringify(await (async () => { ${body} })() ?? null));
    await seen.close();`;
  const limit = fileLimit ? `ulimit -f ${fileLimit / 512}; ` : "";
  const child = spawn("sh", ["-c", `${limit}exec "$@"`, "sh", process.execPath, "--input-type=module", "-e", script]);
  const [stdout, stderr, [status, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "exit"),
  ]);
  if (status === 0) return JSON.parse(stdout);
  if (signal) return signal;
  throw new Error(stderr);
}
