// A simulated GitHub: a bare repository, the cache service, and a runner that treats steps as the real one does.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { parse } from "yaml";
import { CLI, lines, ROOT, sandbox, scratch } from "../../test/support/sandbox.ts";

const ACTION = parse(readFileSync(join(ROOT, "action.yml"), "utf8"));
const GIT = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };

export const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
    cwd,
    env: { ...process.env, ...GIT },
    encoding: "utf8",
    stdio: "pipe",
  });

export const job = (run, inputs, checkout) => [
  { uses: "actions/checkout@v5", with: checkout },
  { uses: "OWNER/seen@main", with: inputs },
  { run },
];
export const mark = (key) => `echo ${key} | seen mark c`;
export const hook = (hub, name, script) =>
  writeFileSync(join(hub.remote, "hooks", name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });

/** By the commands of actions/checkout, for which a sparse checkout is a partial clone too. */
function checkOut(cwd, remote, { "sparse-checkout": sparse, "sparse-checkout-cone-mode": cone = true } = {}) {
  git(cwd, "clone", "--depth=1", "--no-checkout", ...(sparse ? ["--filter=blob:none"] : []), `file://${remote}`, ".");
  if (sparse && cone) git(cwd, "sparse-checkout", "set", ...lines(sparse));
  else if (sparse) {
    git(cwd, "config", "core.sparseCheckout", "true");
    writeFileSync(join(cwd, ".git/info/sparse-checkout"), `\n${sparse}\n`);
  }
  git(cwd, "checkout", "--force", "-B", "main", "refs/remotes/origin/main");
}

async function startCache() {
  const [uploads, cache] = [new Map(), { entries: new Map(), isDown: false, url: "" }];
  const METHODS = {
    GetCacheEntryDownloadURL: ({ key }) => ({ ok: cache.entries.has(key), signed_download_url: cache.url + key }),
    CreateCacheEntry: ({ key }) => ({ ok: !cache.entries.has(key), signed_upload_url: cache.url + key }),
    FinalizeCacheEntryUpload({ key, size_bytes }) {
      if (uploads.get(key).length === Number(size_bytes)) cache.entries.set(key, uploads.get(key));
      return { ok: cache.entries.has(key) };
    },
  };
  const server = createServer(async (request, response) => {
    const [name, body] = [request.url.split("/").at(-1), await buffer(request)];
    if (cache.isDown) response.writeHead(503).end();
    else if (request.method === "GET") response.end(cache.entries.get(name));
    else if (request.method === "PUT") response.end(void uploads.set(name, body));
    else if (request.headers.authorization !== "Bearer token") response.writeHead(401).end();
    else response.end(JSON.stringify(METHODS[name](JSON.parse(body))));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  cache.url = `http://127.0.0.1:${server.address().port}/`;
  return cache;
}

/** The action as the runner downloads it. Its build copies the built command; scripts/check-install.mjs runs the real one. */
function downloadAction() {
  const dir = scratch();
  cpSync(join(ROOT, "action"), join(dir, "action"), { recursive: true });
  const python = "packages/python/src";
  if (existsSync(join(ROOT, python))) cpSync(join(ROOT, python), join(dir, python), { recursive: true });
  mkdirSync(join(dir, "scripts"));
  const [from, to] = [dirname(CLI), join(dir, "apps/cli/dist")].map((path) => JSON.stringify(path));
  const build = `import { cpSync } from "node:fs";
    export const buildCli = () => cpSync(${from}, ${to}, { recursive: true });`;
  writeFileSync(join(dir, "scripts/build-cli.mjs"), build);
  return dir;
}

const variablesIn = (file, prefix = "") =>
  Object.fromEntries(lines(readFileSync(file, "utf8")).map((line) => (prefix + line).split(/=(.*)/, 2)));

export async function startGitHub(files = {}) {
  const [remote, clone, action, cache] = [scratch(), scratch(), downloadAction(), await startCache()];
  git(remote, "init", "--bare", "--initial-branch=main");
  git(remote, "config", "uploadpack.allowFilter", "true");
  git(clone, "clone", remote, ".");
  git(clone, "switch", "--orphan=main");
  for (const [name, text] of Object.entries({ README: "A bot\n", ...files })) {
    mkdirSync(dirname(join(clone, name)), { recursive: true });
    writeFileSync(join(clone, name), text);
  }
  git(clone, "add", ".");
  git(clone, "commit", "-m", "Start");
  git(clone, "push", "origin", "main");
  let runs = 0;

  /** `cancel` signals the running step's top process, and no other, when it resolves. `env` is the whole job's. */
  async function runJob(steps, options = {}) {
    const { variables = {}, env: jobEnv, cancel = new Promise(() => {}), afterCheckout = () => {} } = options;
    const [cwd, temp] = [scratch(), scratch()];
    const log = [];
    const file = (name) => join(temp, name);
    for (const name of ["path", "env", "state"]) writeFileSync(file(name), "");
    const base = sandbox({
      ...GIT,
      no_proxy: "127.0.0.1",
      RUNNER_TEMP: temp,
      GITHUB_PATH: file("path"),
      GITHUB_ENV: file("env"),
      GITHUB_STATE: file("state"),
      GITHUB_WORKFLOW: "Bot",
      GITHUB_JOB: "post",
      GITHUB_RUN_ID: String(++runs),
      GITHUB_RUN_ATTEMPT: "1",
      RUNNER_TRACKING_ID: `github_${crypto.randomUUID()}`,
      ...jobEnv,
    }).env;

    async function start([program, ...args], own, interrupt) {
      const PATH = [...lines(readFileSync(file("path"), "utf8")), base.PATH].join(delimiter);
      const env = { ...base, ...variablesIn(file("env")), ...own, PATH };
      const child = spawn(program, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
      for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => log.push(text));
      interrupt?.then(() => child.kill("SIGTERM"));
      // What a shell step leaves running keeps its pipes open.
      const [code, signal] = await once(child, program === "bash" ? "exit" : "close");
      return code ?? signal;
    }

    function startAction(stage, step) {
      const inputs = Object.entries(ACTION.inputs).map(([name, input]) => [
        `INPUT_${name.toUpperCase()}`,
        String(step.with?.[name] ?? input.default),
      ]);
      const own = { ACTIONS_RESULTS_URL: cache.url, ACTIONS_RUNTIME_TOKEN: "token", ...Object.fromEntries(inputs) };
      return start([process.execPath, join(action, ACTION.runs[stage])], {
        ...own,
        ...variablesIn(file("state"), "STATE_"),
      });
    }

    const used = steps.find((step) => step.uses?.includes("/seen@"));
    const statuses = [];
    for (const step of steps) {
      if (statuses.some(Boolean)) break;
      if (step.uses?.startsWith("actions/checkout@")) {
        checkOut(cwd, remote, step.with);
        await afterCheckout(cwd);
      } else if (step === used) {
        statuses.push(await startAction("main", step));
      } else {
        const own = Object.entries(step.env ?? {}).map(([name, text]) => [name, variables[text.split(/[. ]/)[2]]]);
        statuses.push(await start(["bash", "-e", "-c", step.run], Object.fromEntries(own), cancel));
      }
    }
    if (ACTION.runs["post-if"] === "always()" || !statuses.some(Boolean))
      statuses.push(await startAction("post", used));
    return { statuses, log: log.join("") };
  }

  return {
    remote,
    action,
    cache,
    runJob,
    subjects: () => lines(git(remote, "log", "--format=%s", "main")),
    files: () => lines(git(remote, "ls-tree", "-r", "--name-only", "main")),
    unsaved: () => lines(git(remote, "for-each-ref", "--format=%(refname:short)", "refs/heads/seen-unsaved")),
    /** Runs `change` in another clone, and pushes the result. */
    pushFromElsewhere(change = () => {}) {
      git(clone, "pull", "origin", "main");
      change(clone);
      git(clone, "add", ".");
      git(clone, "commit", "--allow-empty", "-m", "Meanwhile");
      git(clone, "push", "origin", "main");
    },
    /** The keys that a new checkout of the branch has recorded. */
    recorded(consumer, branch = "main") {
      const box = sandbox();
      git(box.dir, "clone", "--branch", branch, remote, "clone");
      const listed = box.ok(["list", consumer, "--json", "--limit", "100000", "--state-dir", "clone/.state"]);
      return JSON.parse(listed)
        .map(({ key }) => key)
        .sort();
    },
  };
}
