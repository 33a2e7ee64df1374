import { expect, test } from "vitest";
import { shellSandbox } from "../../test/support/shell.ts";
import { example, feed, startSite } from "./site.ts";

test.each([
  [20, [5, 20, 20]],
  [12, [5, 10, 10, 10, 10]],
])("a digest that has outgrown a limit of %i entries in an outage goes out in parts", async (most, sizes) => {
  const site = await startSite();
  const box = shellSandbox({ WEBHOOK_URL: site.url("/hook") });
  const send = () => box.run([example("digest/send-digest.sh")]);
  const titles = Array.from({ length: 45 }, (_, at) => `story-${at}`);

  site.statusFor = () => 503;
  for (const day of [titles.slice(0, 20), titles.slice(20, 40)]) {
    box.ok(["enqueue", "digest"], feed(...day));
    expect((await send()).status).toBe(3);
  }
  box.ok(["enqueue", "digest"], feed(...titles.slice(40)));
  site.statusFor = ({ entries }) => (entries.length > most ? 413 : 200);
  expect(await send()).toMatchObject({ status: 0, stderr: "" });

  const digests = site.accepted().map(({ entries }) => entries.map(({ title }) => title));
  expect(digests.map(({ length }) => length).sort((a, b) => a - b)).toEqual(sizes);
  expect(digests.flat().sort()).toEqual(titles.sort());
  expect(box.ok(["pending", "digest"])).toBe("");
});
