// Installs seen in each documented way, outside the checkout, and runs the main job. SQLite is compiled once.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { NO_COMPILER, project, snapshot, step, tool } from "./install-check/rig.mjs";
import { checkWheel } from "./install-check/wheel.mjs";
import { ROOT } from "./pnpm.mjs";

const manifest = (folder) => JSON.parse(readFileSync(join(ROOT, folder, "package.json"), "utf8"));
const tarballs = (...names) => names.map((name) => `"$CHECKOUT"/dist/seen-${name}-*.tgz`).join(" ");
const LIBRARIES = tarballs("core", "jsonl", "sqlite", "redis", "config", "formats");
const TWO_OUTLETS = '"$CHECKOUT/scripts/install-check/two-outlets.jsonl"';

/** Gives what it said on standard error. */
function mainJob({ sh }, backend, before = "") {
  const job = `job-${crypto.randomUUID()} --backend ${backend}`;
  const { stdout, stderr } = sh(`${before} seen filter ${job} "$FEED" | seen mark ${job} --json`);
  assert.equal(JSON.parse(stdout).new, 3);
  assert.equal(sh(`${before} seen filter ${job} "$FEED"`).stdout, "");
  return stderr;
}

function sameStoryJob({ sh }) {
  const { stdout, stderr } = sh(`seen filter digest ${TWO_OUTLETS} --same-story --json`);
  const buckets = JSON.parse(stdout);
  assert.deepEqual([buckets.new.length, buckets.same_story.length], [1, 1]);
  return stderr;
}

const saysSetUpOnce = (stderr) => assert.equal(stderr.match(/setting up the/g)?.length, 1, stderr);

function libraryJob({ sh }, run = "node job.js") {
  sh("rm -rf own .state/*");
  assert.equal(sh(`${run} "$FEED"`).stdout, "jsonl 3\nsqlite 3\nconfig 3\n");
  assert.equal(sh(`${run} "$FEED"`).stdout, "jsonl 0\nsqlite 0\nconfig 0\n");
}

/** The command, starting with `manager`, that a program's error gives as the fix. */
function fixFor({ sh }, program, manager) {
  const { stderr } = sh(program, 1);
  assert.match(stderr, /missing_dependency/);
  const message = /^\w*Error: .*/m.exec(stderr)[0];
  return new RegExp(`\`(${manager} (?:install|add) [^\`]+)\``).exec(message)[1].replaceAll("CHECKOUT", '"$CHECKOUT"');
}

const repository = snapshot();
const url = `git+file://${repository}`;
const [node20, node22, node24, npm10, npm11, npm12, pnpm, deno] = [
  ...["node@20", "node@22", "node@24", "npm@10", "npm@11", "npm@12"],
  ...[manifest(".").packageManager, "deno@2"],
].map(tool);

step("every package packs with its README, licence and types, and passes publint", () => {
  const { sh } = project([join(ROOT, "node_modules/.bin")]);
  sh('npm --prefix "$CHECKOUT" run pack');
  const names = readdirSync(join(ROOT, "dist")).filter((name) => name.endsWith(".tgz"));
  assert.equal(names.length, sh('ls "$CHECKOUT"/{packages,apps}/*/package.json').stdout.trim().split("\n").length);
  for (const name of names) {
    const files = sh(`tar -tzf "$CHECKOUT/dist/${name}"`).stdout.split("\n");
    const own = name.startsWith("seen-cli-") ? "dist/THIRD-PARTY-NOTICES.txt" : "dist/index.d.ts";
    for (const file of ["README.md", "LICENSE", own])
      assert(files.includes(`package/${file}`), `${name} lacks ${file}`);
    sh(`publint --strict "$CHECKOUT/dist/${name}"`);
  }
});

step("the wheel installs offline, and runs the job from Python and from its command", () =>
  checkWheel([node22, npm11]),
);

step("a clone: ./seen needs no compiler, installs only the command, and rebuilds for another Node", () => {
  const clone = project([node20, npm11]);
  clone.sh(`git clone -q '${repository}' clone && mkdir bin && ln -s ../clone/seen bin/seen`);
  mainJob(clone, "jsonl", NO_COMPILER);
  assert.doesNotMatch(clone.sh("ls clone/node_modules/.pnpm").stdout, /sqlite|onnx|embeddings|vitest|turbo|biome/);
  assert.equal(clone.sh("seen --version").stderr, "");
  assert.match(mainJob(clone, "sqlite", `${NO_COMPILER} export PATH='${node24}':$PATH;`), /building the command/);
});

step("the GitHub Action builds the command on Node 24, with no compiler", () => {
  const runner = project([node24, npm11], { INPUT_PYTHON: "false" });
  const files = "RUNNER_TEMP=$PWD GITHUB_PATH=path GITHUB_ENV=env GITHUB_STATE=state ACTIONS_RESULTS_URL=";
  runner.sh(`git clone -q '${repository}' action; ${NO_COMPILER} ${files} node action/action/main.mjs`);
  mainJob(runner, "jsonl", "export PATH=$(cat path):$PATH;");
});

const compiled = project([node20, npm10]);
step("git URL, Node 20, npm 10: JSONL needs no compiler, and SQLite is compiled on first use", () => {
  compiled.sh(`${NO_COMPILER} npm install '${url}'`);
  mainJob(compiled, "jsonl");
  const { stderr } = compiled.sh(`${NO_COMPILER} seen filter first "$FEED" --backend sqlite`, 2);
  assert.match(stderr, /missing_dependency.*C\+\+ compiler/);
  saysSetUpOnce(mainJob(compiled, "sqlite"));
});

step("git URL, Node 22, npm 11: a global install sets up SQLite and the model with no compiler", () => {
  const user = project([node22, npm11]);
  user.sh(`${NO_COMPILER} npm install -g --install-links --prefix "$PWD" '${url}'`);
  assert.equal(user.sh("command -v seen").stdout.trim(), join(user.dir, "bin/seen"));
  mainJob(user, "jsonl");
  saysSetUpOnce(mainJob(user, "sqlite", NO_COMPILER));
  saysSetUpOnce(sameStoryJob(user));
});

step("git URL, Node 24, npm 12: JSONL and SQLite", () => {
  const user = project([node24, npm12]);
  user.sh(`${NO_COMPILER} npm install --allow-git=all '${url}'`);
  mainJob(user, "jsonl");
  saysSetUpOnce(mainJob(user, "sqlite", NO_COMPILER));
});

// The driver's install script takes a binary from this folder if it can, which saves compiling it twice more.
compiled.sh(`cd cache/sqlite-12*/node_modules/better-sqlite3
  name=better-sqlite3-v$(node -p 'require("./package.json").version')-node-v115-${process.platform}-${process.arch}
  tar -czf '${compiled.dir}'/$name.tar.gz build/Release/better_sqlite3.node`);
const PREBUILT = { npm_config_better_sqlite3_local_prebuilds: compiled.dir };

const library = project([node24, npm12]);
step("tarballs, Node 24, npm 12: a program passes a strict type check, and runs with no compiler", () => {
  const { devDependencies } = manifest("tools");
  const tools = ["typescript", "@types/node"].map((name) => `'${name}@${devDependencies[name]}'`).join(" ");
  library.sh(`${NO_COMPILER} npm install ${LIBRARIES} ${tarballs("cli")} ${tools} esbuild`);
  cpSync(join(ROOT, "scripts/install-check/job.ts"), join(library.dir, "job.ts"));
  library.sh("tsc job.ts --strict --module nodenext --target es2022 --types node");
  libraryJob(library);
  mainJob(library, "jsonl");
  mainJob(library, "sqlite");
  assert(!library.has("cache"), "The command set up a driver though one is installed beside it.");
});

step("the library says how to add same-story detection, and that works, for the command too", () => {
  const open = 'const seen = await (await import("@seen/config")).openTracker({ settings: { sameStory: true } })';
  const program = `node --input-type=module -e '${open}; await seen.bulkFilter("c", [{ url: "https://a.example", title: "A b" }])'`;
  library.sh(fixFor(library, program, "npm"));
  library.sh(program);
  sameStoryJob(library);
  assert(!library.has("cache"), "The command set up a model though one is installed beside it.");
});

step("a bundle works as documented, and without the lock's addon says so", () => {
  const [documented] = /(?<=npx )esbuild [^`]+/.exec(readFileSync(join(ROOT, "docs/install.md"), "utf8"));
  library.sh(documented);
  libraryJob(library, "node bundle.mjs");
  library.sh(documented.replace("--external:fs-native-extensions", ""));
  assert.match(
    library.sh('rm -rf own; node bundle.mjs "$FEED"', 1).stderr,
    /left out of a bundle.*missing_dependency/s,
  );
});

step("Deno: JSONL says why it cannot run, and SQLite works", () => {
  const seen = `DENO_NO_UPDATE_CHECK=1 '${deno}/deno' run -A node_modules/@seen/cli/dist/seen.cjs`;
  assert.match(library.sh(`${seen} mark deno "$FEED"`, 2).stderr, /missing_dependency.*Deno/);
  assert.equal(JSON.parse(library.sh(`${seen} mark on-deno "$FEED" --backend sqlite --json`).stdout).new, 3);
});

for (const [name, tools, install, manager] of [
  [
    "Node 20, npm 10 without scripts",
    [node20, npm10],
    "npm config set -L project ignore-scripts true; npm install",
    "npm",
  ],
  ["Node 20, pnpm", [node20, pnpm], "pnpm add", "pnpm"],
  ["Node 22, npm 11 without optional packages", [node22, npm11], "npm install --omit=optional", "npm"],
]) {
  step(`tarballs, ${name}: the fix that the error gives makes SQLite work`, () => {
    const user = project(tools, PREBUILT);
    user.sh(`${install} ${LIBRARIES} ${tarballs("cli")}; cp '${library.dir}/job.js' .`);
    mainJob(user, "jsonl");
    user.sh(fixFor(user, 'node job.js "$FEED"', manager));
    libraryJob(user);
  });
}
