import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { CLI, sandbox, scratch } from "./sandbox.ts";

/** A script that stands for an installed `seen`. */
export const LAUNCHER = `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`;

/** Runs a program without blocking, so that a server in the test's own process can answer it. */
export function run([program, ...args], options) {
  return new Promise((resolve) => {
    execFile(program, args, options, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    ).stdin.end();
  });
}

/** A sandbox with `seen` on its PATH, as scripts and documented commands expect. */
export function shellSandbox(extraEnv = {}) {
  const bin = scratch();
  writeFileSync(join(bin, "seen"), LAUNCHER, { mode: 0o755 });
  const box = sandbox({ PATH: bin + delimiter + process.env.PATH, no_proxy: "127.0.0.1", ...extraEnv });
  return { ...box, bin, run: (command, env) => run(command, { cwd: box.dir, env: { ...box.env, ...env } }) };
}
