// Puts the file lock's addon into dist/, once as files and once as a module for bundlers. See src/locks/addon-lock.ts.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { noticesFor } from "../../../scripts/notices.mjs";

const source = join(import.meta.dirname, "../node_modules/fs-native-extensions");
const locks = join(import.meta.dirname, "../dist/locks");

const packed = {};
for (const os of ["linux", "darwin", "win32"]) {
  for (const platform of [`${os}-x64`, `${os}-arm64`]) {
    const addon = join(source, "prebuilds", platform, "fs-native-extensions.node");
    cpSync(addon, join(locks, "lock", `${platform}.node`));
    // Windows cannot delete a loaded addon, so every run would leave one behind.
    if (os !== "win32") packed[platform] = gzipSync(readFileSync(addon)).toString("base64");
  }
}
const notice = "/*! The addon of fs-native-extensions, unchanged, under the Apache License 2.0. */";
writeFileSync(join(locks, "packed-addons.js"), `${notice}\nexport default ${JSON.stringify(packed, null, 2)};\n`);
writeFileSync(join(locks, "../THIRD-PARTY-NOTICES.txt"), noticesFor("@seen/jsonl", [source]));
