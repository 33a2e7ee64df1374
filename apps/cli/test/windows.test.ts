import { readFileSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { sandbox } from "../../../test/support/sandbox.ts";

it("on a simulated Windows, run starts a .cmd file through cmd.exe and keeps the item off its command line", () => {
  const box = sandbox({ NODE_OPTIONS: "--require ./windows.cjs", comspec: "./cmd.exe" });
  // The file lock is this machine's own, whatever platform is claimed.
  const pretend = `
    const [open, own] = [process.dlopen, process.platform];
    process.dlopen = (module, path) => open(module, path.replace("lock/win32", "lock/" + own));
    Object.defineProperty(process, "platform", { value: "win32" });`;
  writeFileSync(box.path("windows.cjs"), pretend);
  writeFileSync(box.path("cmd.exe"), '#!/bin/sh\nprintf "%s\\n" "$*" "$(cat)" > called\n', { mode: 0o755 });
  writeFileSync(box.path("post.cmd"), "@echo off\r\n", { mode: 0o755 });

  box.ok(["run", "c", "--", "./post.cmd", "a&b"], "one & two\n");
  const [commandLine, input] = readFileSync(box.path("called"), "utf8").split("\n");
  expect(commandLine.split(" /c ")[1]).toBe(`""${box.path("post.cmd")}" "a&b""`);
  expect(input).toContain("one & two");
});
