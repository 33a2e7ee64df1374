// The libraries on runtimes other than Node with glibc. `user` is a project that has them installed.
import assert from "node:assert/strict";

const copy = (name) => `cp "$CHECKOUT/scripts/install-check/${name}" .`;

/** `runtimes` are commands that run a script. Each holds the lock in turn, while all try it, and is then killed. */
export function checkLocks(user, runtimes, node20) {
  user.sh(`${copy("lock-holder.mjs")}; mkdir -p alone; : > lock
    esbuild lock-holder.mjs --bundle --platform=node --outfile=alone/bundle.cjs`);
  const lockers = [
    ...runtimes.map((runtime) => (action) => `${runtime} lock-holder.mjs lock ${action}`),
    (action) => `${node20} alone/bundle.cjs lock ${action}`,
    (action) => `${node20} lock-holder.mjs lock ${action} former`,
  ];
  const tryAll = lockers.map((locker) => locker("try")).join("\n");
  for (const holder of lockers) {
    for (const [mode, meanwhile] of Object.entries({ exclusive: "busy busy", shared: "free busy" })) {
      const { stdout } = user.sh(`coproc { exec ${holder(mode)}; }; holder=$COPROC_PID
        read -r -u \${COPROC[0]} said; echo $said
        ${tryAll}
        kill -9 $holder; wait $holder || true
        ${holder("try")}; wc -c < lock`);
      const expected = ["held", ...lockers.map(() => meanwhile), "free free", "0"];
      assert.deepEqual(stdout.trim().split("\n"), expected, holder(mode));
    }
  }
}

export function checkConformance(user, runtime) {
  const { stdout } = user.sh(`${copy("conform.mjs")}; ${runtime} conform.mjs`);
  assert(Number(stdout) > 100, stdout);
  user.sh(`${copy("driver-faults.mjs")}; ${runtime} driver-faults.mjs`);
}

/** Without Alpine at hand, this asks musl's own loader about the addon, and shows Node the mark of Alpine. */
export function checkAlpine(user, job) {
  user.sh("ls /lib/ld-musl-*.so.1 || { apt-get update && apt-get install -y musl; }");
  const addon = `node_modules/@seen/jsonl/dist/locks/lock/linux-${process.arch}.node`;
  const { stdout } = user.sh(`/lib/ld-musl-*.so.1 --list ${addon} 2>&1 || true`);
  assert.match(stdout, /libc\.so\.6 => .*ld-musl/);
  const notFromNode = stdout.split("\n").filter((line) => /^Error/.test(line) && !/: (napi|uv)_\w+: /.test(line));
  assert.deepEqual(notFromNode, []);

  user.sh(`echo 'const fs = require("fs"), { existsSync } = fs;
    fs.existsSync = (path) => path === "/etc/alpine-release" || existsSync(path);' > alpine.cjs`);
  job("node --require ./alpine.cjs");
}
