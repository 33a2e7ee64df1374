// The tests and the benchmark start real servers. This installs the programs that are missing.
import { spawnSync } from "node:child_process";
import { findProgram } from "./postgres-programs.mjs";

const has = (program) => !spawnSync(program, ["--version"]).error;
const INSTALLERS = {
  "apt-get": "apt-get update && apt-get install -y",
  dnf: "dnf install -y",
  pacman: "pacman -S --noconfirm",
  brew: "brew install",
};
/** For each program, what it is, and its package where that has another name than the first. */
const NEEDS = {
  "redis-server": { title: "Redis 6.2 or later", name: "redis", "apt-get": "redis-server" },
  initdb: { title: "Postgres 15 or later", name: "postgresql", dnf: "postgresql-server" },
  pgbouncer: { title: "PgBouncer", name: "pgbouncer" },
};

const missing = () => Object.entries(NEEDS).flatMap(([program, need]) => (findProgram(program) ? [] : [need]));
const titles = () => missing().map(({ title }) => title);

if (missing().length > 0) {
  const [manager, install] = Object.entries(INSTALLERS).find(([name]) => has(name)) ?? [];
  const line = install && [install, ...missing().map((need) => need[manager] ?? need.name)].join(" ");
  const needsSudo = manager !== "brew" && process.getuid?.() !== 0;
  if (line) {
    console.error(`seen: the tests need ${titles().join(", ")}; installing with: ${line}`);
    const [program, ...args] = [...(needsSudo ? ["sudo", "-n"] : []), "sh", "-c", line];
    spawnSync(program, args, { stdio: ["ignore", 2, 2], env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
  }
  if (missing().length > 0) {
    const fix = line ? `Run: ${needsSudo ? `sudo sh -c '${line}'` : line}` : "Install that, and put it on the PATH.";
    console.error(`seen: the tests need ${titles().join(", ")}, which could not be installed. ${fix}`);
    process.exitCode = 2;
  }
}
