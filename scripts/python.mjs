// Usage: node scripts/python.mjs install|lint|wheel. The wheel needs the command built.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { pythonWith, TEST_MODULES } from "./need-python.mjs";
import { ROOT } from "./pnpm.mjs";

const [task] = process.argv.slice(2);
const cwd = join(ROOT, "packages/python");

function run(python, ...args) {
  const { status } = spawnSync(python, ["-m", ...args], { cwd, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(1);
}

const TASKS = {
  // Before the tests, which would otherwise each start an install at once.
  install: () => pythonWith(...TEST_MODULES),
  lint() {
    const python = pythonWith("flake8", "mypy");
    run(python, "flake8", "--config", join(ROOT, ".flake8"), ROOT);
    // mypy before 1.7 needs the flag for typed keyword arguments.
    run(python, "mypy", "--strict", "--enable-incomplete-feature=Unpack");
  },
  wheel: () => run(pythonWith("hatchling"), "hatchling", "build", "--target=wheel", "--directory", join(ROOT, "dist")),
};

try {
  if (!Object.hasOwn(TASKS, task)) throw new Error(`The tasks are: ${Object.keys(TASKS).join(", ")}.`);
  TASKS[task]();
} catch (error) {
  console.error(`seen: ${error.message}`);
  process.exitCode = 2;
}
