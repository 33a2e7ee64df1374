// Installs seen as users do, outside the checkout, and runs the main job. SQLite is compiled once.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "./pnpm.mjs";

const work = mkdtempSync(join(tmpdir(), "seen-install-"));
process.on("exit", () => rmSync(work, { recursive: true, force: true }));

// `npm run` puts the checkout's own tools on the PATH, and a user has none of them.
const path = process.env.PATH.split(":").filter((folder) => !folder.includes("node_modules/.bin"));
const inherited = Object.entries(process.env).filter(([name]) => !/^(SEEN_|GIT_(DIR|WORK_TREE|INDEX))/.test(name));
const env = { ...Object.fromEntries(inherited), CHECKOUT: ROOT, FEED: join(ROOT, "examples/feed.xml") };
const NO_COMPILER = "CC=false CXX=false npm_config_build_from_source=true";

function sh(cwd, script, status = 0) {
  const PATH = [join(cwd, "node_modules/.bin"), join(cwd, "bin"), ...path].join(":");
  const ran = spawnSync("bash", ["-euo", "pipefail", "-c", script], { cwd, env: { ...env, PATH }, encoding: "utf8" });
  assert.equal(ran.status, status, `\`${script}\` exited with ${ran.status}:\n${ran.stdout}${ran.stderr}`);
  return ran;
}

function step(name, check) {
  const started = Date.now();
  check();
  console.log(`ok  ${name} (${Math.round((Date.now() - started) / 1000)} s)`);
}

function project(name) {
  const dir = join(work, name);
  mkdirSync(join(dir, ".state"), { recursive: true });
  writeFileSync(join(dir, "package.json"), '{ "private": true, "type": "module" }\n');
  return dir;
}

function mainJob(dir, backend) {
  const job = `on-${backend} --backend ${backend}`;
  const marked = sh(dir, `seen filter ${job} "$FEED" | seen mark ${job} --json`).stdout;
  assert.deepEqual(JSON.parse(marked), { new: 3, updated: 0, already_seen: 0 });
  assert.equal(sh(dir, `seen filter ${job} "$FEED"`).stdout, "");
}

/** The `npm install` line that a command's error gives as the fix. */
function fixFor(dir, command) {
  const { stdout, stderr } = sh(dir, command, 2);
  assert.equal(stdout, "");
  assert.match(stderr, /missing_dependency/);
  return /`(npm install [^`]+)`/.exec(stderr)[1].replaceAll("CHECKOUT", '"$CHECKOUT"');
}

const NEEDS_SQLITE = "echo a | seen mark first --backend sqlite";
const NEEDS_STORIES = 'seen filter digest "$CHECKOUT/scripts/install-check/two-outlets.jsonl" --same-story';

function checkTarball(name) {
  const tarball = `"$CHECKOUT/dist/${name}"`;
  const files = sh(work, `tar -tzf ${tarball}`).stdout.split("\n");
  const own = name.startsWith("seen-cli-") ? "dist/THIRD-PARTY-NOTICES.txt" : "dist/index.d.ts";
  for (const file of ["README.md", "LICENSE", own]) assert(files.includes(`package/${file}`), `${name} lacks ${file}`);
  sh(ROOT, `publint --strict ${tarball}`);
}

/** The working tree as a repository of its own, so that what is not committed yet is checked too. */
function snapshot() {
  const dir = join(work, "repository");
  const files = sh(ROOT, "git ls-files -z --cached --others --exclude-standard").stdout.split("\0");
  for (const file of files) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(dir, file));
  sh(dir, "git init -q && git add -A && git -c user.name=seen -c user.email=seen@example.com commit -qm snapshot");
  return `git+${pathToFileURL(dir)}`;
}

const tarballs = () => readdirSync(join(ROOT, "dist"));
const [fromTarballs, fromGit, prefix] = ["tarballs", "git", "global"].map(project);
const url = snapshot();

step("every package packs with its README, licence and types, and passes publint", () => {
  sh(ROOT, "npm run pack");
  assert.equal(tarballs().length, sh(ROOT, "ls {packages,apps}/*/package.json").stdout.trim().split("\n").length);
  tarballs().forEach(checkTarball);
});

step("tarballs: JSONL works when the SQLite build is skipped", () => {
  const wanted = tarballs().filter((name) => !name.startsWith("seen-stories-"));
  sh(fromTarballs, `npm install --ignore-scripts ${wanted.map((name) => `"$CHECKOUT/dist/${name}"`).join(" ")}`);
  mainJob(fromTarballs, "jsonl");
  assert.match(sh(fromTarballs, "seen doctor", 1).stdout, /missing_dependency/);
});

step("tarballs: the fix that the error gives makes SQLite work", () => {
  sh(fromTarballs, fixFor(fromTarballs, NEEDS_SQLITE));
  mainJob(fromTarballs, "sqlite");
});

step("tarballs: a program that uses the library passes a strict type check, and runs", () => {
  const { devDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const tools = ["typescript", "@types/node"].map((name) => `'${name}@${devDependencies[name]}'`);
  cpSync(join(ROOT, "scripts/install-check/job.ts"), join(fromTarballs, "job.ts"));
  sh(fromTarballs, `npm install --ignore-scripts ${tools.join(" ")}`);
  sh(fromTarballs, "tsc job.ts --strict --module nodenext --target es2022 --types node");
  assert.equal(sh(fromTarballs, 'node job.js "$FEED"').stdout, "jsonl 3\nsqlite 3\nconfig 3\n");
  assert.equal(sh(fromTarballs, 'node job.js "$FEED"').stdout, "jsonl 0\nsqlite 0\nconfig 0\n");
});

step("tarballs: --same-story says what to install, and then works", () => {
  sh(fromTarballs, `export npm_config_ignore_scripts=true; ${fixFor(fromTarballs, NEEDS_STORIES)}`);
  const buckets = JSON.parse(sh(fromTarballs, `${NEEDS_STORIES} --json`).stdout);
  assert.deepEqual([buckets.new.length, buckets.same_story.length], [1, 1]);
});

step("git URL: JSONL works when the SQLite build fails, and SQLite once its driver is there", () => {
  sh(fromGit, `${NO_COMPILER} npm install '${url}'`);
  mainJob(fromGit, "jsonl");
  fixFor(fromGit, NEEDS_STORIES);
  assert.match(fixFor(fromGit, NEEDS_SQLITE), /better-sqlite3/);
  // The driver that was compiled above, rather than another minute of compiling.
  for (const name of ["better-sqlite3", "bindings", "file-uri-to-path"]) {
    cpSync(join(fromTarballs, "node_modules", name), join(fromGit, "node_modules", name), { recursive: true });
  }
  mainJob(fromGit, "sqlite");
});

step("git URL: a global install works", () => {
  sh(prefix, `${NO_COMPILER} npm install -g --install-links --prefix "$PWD" '${url}'`);
  assert.equal(sh(prefix, "command -v seen").stdout.trim(), join(prefix, "bin/seen"));
  mainJob(prefix, "jsonl");
});
