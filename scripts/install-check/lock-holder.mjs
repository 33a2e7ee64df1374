// Holds a JSONL lock until it is killed, or says that it is busy. `former` locks as earlier releases do.
import { closeSync, openSync } from "node:fs";
import { createRequire } from "node:module";
import { loadLock } from "@seen/jsonl/lock";

function formerLock(path, mode) {
  const { tryLock } = createRequire(`${process.env.CHECKOUT}/packages/jsonl/`)("fs-native-extensions");
  const fd = openSync(path, "a+");
  return tryLock(fd, { shared: mode === "shared" }) ? () => closeSync(fd) : undefined;
}

async function main([path, action, former]) {
  const tryLock = former ? formerLock : await loadLock();
  if (action === "try") {
    const isFree = (mode) => {
      const unlock = tryLock(path, mode);
      unlock?.();
      return unlock ? "free" : "busy";
    };
    return console.log(isFree("shared"), isFree("exclusive"));
  }
  const unlock = tryLock(path, action);
  console.log(unlock ? "held" : "busy");
  setTimeout(() => unlock?.(), 120_000);
}

main(process.argv.slice(2));
