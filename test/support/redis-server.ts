import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** A private redis-server on a free loopback port. `config` is extra lines of redis.conf. */
export async function startRedis({ config = [] as string[], args = [] as string[] } = {}) {
  const port = await freePort();
  const dir = mkdtempSync(join(tmpdir(), "seen-redis-"));
  const file = join(dir, "redis.conf");
  writeFileSync(file, [`port ${port}`, "bind 127.0.0.1", 'save ""', `dir ${dir}`, ...config, ""].join("\n"));
  let child: ChildProcess;
  const killOnExit = () => child.kill("SIGKILL");
  const server = {
    port,
    dir,
    url: `redis://127.0.0.1:${port}`,
    get pid() {
      return child.pid;
    },
    cli: (...command: string[]) =>
      spawnSync("redis-cli", ["-p", `${port}`, ...command], { encoding: "utf8" }).stdout.trim(),
    /** Also starts it again after `kill`, on the same port and data. */
    async start() {
      child = spawn("redis-server", [file, ...args], { stdio: ["ignore", "pipe", "inherit"] });
      let log = "";
      await new Promise<void>((ready, failed) => {
        child.on("error", failed).on("exit", () => failed(new Error(`redis-server stopped:\n${log}`)));
        child.stdout?.on("data", (data) => {
          log = (log + data).slice(-4000);
          if (/Ready to accept|Sentinel ID is/.test(log)) ready();
        });
      });
    },
    async kill(signal: NodeJS.Signals = "SIGKILL") {
      if (child.exitCode === null && child.signalCode === null && child.kill(signal)) await once(child, "exit");
    },
    async stop() {
      await server.kill();
      process.off("exit", killOnExit);
      rmSync(dir, { recursive: true, force: true });
    },
  };
  process.setMaxListeners(process.getMaxListeners() + 1).on("exit", killOnExit);
  await server.start();
  return server;
}
