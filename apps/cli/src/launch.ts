#!/usr/bin/env node
// Runs the bundle with the code cache that the build made, if it was made for this Node. See build.mjs.
import { existsSync, readFileSync } from "node:fs";
import { Script } from "node:vm";

const filename = `${__dirname}/main.script`;
const cache = `${__dirname}/main.${process.version}-${process.arch}.cache`;
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
new Script(readFileSync(filename, "latin1"), { filename, cachedData }).runInThisContext()(require, __dirname);
