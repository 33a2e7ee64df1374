import { existsSync } from "node:fs";
import { expect, it } from "vitest";
import { keyed, project, sh, until } from "./support.ts";

const WORK = "touch started; until [ -e go ]; do sleep 0.02; done; echo $SEEN_KEY $SEEN_TO >> log";
const owed = (box) => box.json(["pending", "c"]).map(({ key, reason }) => `${key} ${reason}`);

/** Signals a run while its first command is at work, and lets that go on once the run has said that it stops. */
async function stopped(args, signal, script = WORK) {
  const box = project();
  box.write("items.json", keyed("a", "b"));
  const run = box.background([...args, ...sh(script)]);
  await until(() => existsSync(box.path("started")));
  signal(run);
  await until(() => run.said().includes("waiting for 1 command to finish"));
  box.write("go", "");
  return { box, status: await run.ended };
}

it.each([
  ["SIGTERM", 143],
  ["SIGINT", 130],
  ["SIGHUP", 129],
])("%s lets the running command finish, records it, and starts no other", async (name, expected) => {
  const { box, status } = await stopped(["run", "c", "items.json"], ({ child }) => child.kill(name));
  expect([status, box.read("log"), owed(box)]).toEqual([expected, "a\n", ["b waiting"]]);
});

it("a stop between two destinations repeats neither", async () => {
  const args = ["run", "c", "items.json", "--to", "x,y"];
  const { box } = await stopped(args, ({ child }) => child.kill("SIGTERM"));
  expect(box.read("log")).toBe("a x\n");
  box.ok([...args, ...sh(WORK)]);
  expect(box.read("log").trim().split("\n").sort()).toEqual(["a x", "a y", "b x", "b y"]);
});

it("once finishes, and says with 0 that the work is done", async () => {
  const { box, status } = await stopped(["once", "c", "k"], ({ child }) => child.kill("SIGTERM"));
  expect([status, box.seen(["is-new", "c", "k"]).status]).toEqual([0, 1]);
});

it.each(["INT", "TERM"])("a command that got SIG%s itself is not believed when it exits with 0", async (name) => {
  const script = `trap 'until [ -e go ]; do sleep 0.02; done; exit 0' ${name}; touch started; sleep 60 & wait`;
  const { box } = await stopped(["run", "c", "items.json"], (run) => run.signalGroup(`SIG${name}`), script);
  expect(owed(box)).toEqual(["a interrupted", "b waiting"]);
});

it.runIf(process.platform === "linux")("a command that ignores Ctrl-C finishes and is recorded", async () => {
  const { box } = await stopped(["run", "c", "items.json"], (run) => run.signalGroup("SIGINT"), `trap '' INT; ${WORK}`);
  expect([box.read("log"), owed(box)]).toEqual(["a\n", ["b waiting"]]);
});
