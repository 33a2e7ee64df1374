import { expect, test } from "vitest";
import { shellSandbox } from "../../test/support/shell.ts";
import { example, startSite } from "./site.ts";

const kettle = (price, in_stock = true) => ({ sku: "K-1", name: "Kettle", price, in_stock, views: Math.random() });
const lamp = { sku: "L-1", name: "Lamp", price: 40, in_stock: true };

async function watcher() {
  const site = await startSite();
  const box = shellSandbox({ SHOP_URL: site.url("/shop"), WEBHOOK_URL: site.url("/hook") });
  return {
    site,
    async poll(products) {
      site.pages["/shop"] = Array.isArray(products) ? JSON.stringify({ products }) : products;
      return (await box.run([example("price-watcher/watch.sh"), "--delay", "1ms"])).status;
    },
    alerts: () => site.accepted().map(({ text }) => text),
  };
}

test("says what each change was, and what comes and goes", async () => {
  const { site, poll, alerts } = await watcher();
  const polls = [
    [kettle(100), lamp],
    [kettle(100), lamp],
    [kettle(90), lamp],
    [kettle(100), lamp],
    [kettle(100, false), lamp],
    [kettle(100, false)],
    [kettle(100, false)],
    [kettle(100, false), lamp],
  ];
  for (const products of polls) expect(await poll(products)).toBe(0);
  expect(alerts()).toEqual([
    "Kettle: 100 → 90",
    "Kettle: 90 → 100",
    "Kettle: 100 → 100 (sold out)",
    "Lamp: no longer listed",
    "Lamp: listed at 40",
  ]);
  expect(new Set(site.posts.map(({ key }) => key)).size).toBe(5);
});

test("a product that leaves on the second poll is reported, and so is its return", async () => {
  const { poll, alerts } = await watcher();
  for (const products of [[kettle(100), lamp], [kettle(100)]]) expect(await poll(products)).toBe(0);
  expect(alerts()).toEqual(["Lamp: no longer listed"]);
  expect(await poll([kettle(100), lamp])).toBe(0);
  expect(alerts()).toEqual(["Lamp: no longer listed", "Lamp: listed at 40"]);
});

test("a shop that fails has not emptied its shelves", async () => {
  const { site, poll } = await watcher();
  await poll([kettle(100), lamp]);
  for (const reply of [undefined, '{"products":[],"meta":{"status":401}}', '{"products":[{"sku":"K-1"'])
    expect(await poll(reply)).not.toBe(0);
  await poll("");
  expect(await poll([kettle(100), lamp])).toBe(0);
  expect(site.posts).toEqual([]);
});

test("an alert that failed is sent later, before the next change", async () => {
  const { site, poll, alerts } = await watcher();
  await poll([kettle(100)]);
  site.statusFor = () => 500;
  expect(await poll([kettle(90)])).toBe(3);
  site.statusFor = () => 200;
  expect(await poll([kettle(80)])).toBe(0);
  expect(alerts()).toEqual(["Kettle: 100 → 90", "Kettle: 90 → 80"]);
});
