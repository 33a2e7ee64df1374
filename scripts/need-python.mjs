// Finds a Python that has the given modules, and installs them if none does.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "./pnpm.mjs";

export const TEST_MODULES = ["pytest", "scrapy", "feedparser", "pydantic", "requests", "httpx", "aiohttp", "mypy"];

const VENV = join(ROOT, ".setup/python");
const IN_VENV = join(VENV, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
// Debian's packages are for its own Python, which need not be the first on the PATH.
const CANDIDATES = ["python3", "python", "/usr/bin/python3", IN_VENV];

const CHECK = `import sys, importlib.util
sys.exit(sys.version_info < (3, 10) or not all(map(importlib.util.find_spec, sys.argv[1:])))`;

const find = (modules) => CANDIDATES.find((python) => spawnSync(python, ["-c", CHECK, ...modules]).status === 0);

function run(program, ...args) {
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  return spawnSync(program, args, { stdio: ["ignore", 2, 2], env }).status === 0;
}

function fromDebian(modules) {
  if (process.getuid?.() !== 0 || spawnSync("apt-get", ["--version"]).error) return;
  const packages = modules.map((name) => `python3-${name === "ensurepip" ? "venv" : name}`);
  run("apt-get", "update");
  run("apt-get", "install", "-y", "--no-install-recommends", ...packages);
}

function fromPip(modules) {
  const python = find(["ensurepip"]);
  const packages = modules.filter((name) => name !== "ensurepip");
  if (python && run(python, "-m", "venv", VENV)) run(IN_VENV, "-m", "pip", "install", "--quiet", ...packages);
}

/** Gives the program to run. Root on Debian gets the system's packages, and anyone else a virtual environment. */
export function pythonWith(...modules) {
  for (const install of [fromDebian, fromPip, undefined]) {
    const python = find(modules);
    if (python) return python;
    if (install === fromDebian) console.error(`seen: installing for Python: ${modules.join(", ")}`);
    install?.(modules);
  }
  throw new Error(`Python 3.10 or later with ${modules.join(", ")} is needed, and they could not be installed.`);
}
