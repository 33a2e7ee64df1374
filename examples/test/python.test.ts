import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pythonWith, TEST_MODULES } from "../../scripts/need-python.mjs";
import { ROOT } from "../../test/support/sandbox.ts";
import { shellSandbox } from "../../test/support/shell.ts";
import { example, feed, startSite } from "./site.ts";

const python = pythonWith(...TEST_MODULES);
const pythonSandbox = (env) => shellSandbox({ PYTHONPATH: join(ROOT, "packages/python/src"), ...env });

test("the digest records entries only once they are delivered, and reports later edits", async () => {
  const site = await startSite();
  const { run, path } = pythonSandbox({ WEBHOOK_URL: site.url("/hook") });
  copyFileSync(example("config/seen.config.json"), path("seen.config.json"));
  const digest = async (text) => {
    writeFileSync(path("kev.json"), text);
    return (await run([python, example("python/cve_digest.py"), "kev.json"])).status;
  };
  const catalog = (shortDescription) =>
    JSON.stringify({ vulnerabilities: [{ cveID: "CVE-1", vulnerabilityName: "Overflow", shortDescription }] });

  site.statusFor = () => 500;
  expect(await digest(catalog("Minor"))).toBe(1);
  site.statusFor = () => 200;
  expect(await digest(catalog("Minor").slice(0, -2))).toBe(1);
  expect(await digest(catalog("Minor"))).toBe(0);
  expect(await digest(catalog("Minor"))).toBe(0);
  expect(await digest(catalog("Severe"))).toBe(0);

  const delivered = site.accepted().map(({ text }) => text);
  expect(delivered).toEqual(["- new: CVE-1 Overflow\n", "- updated: CVE-1 Overflow\n"]);
  expect(existsSync(path(".state/seen.db"))).toBe(true);
});

test("the feed bot posts each entry once, even one that failed and has left the feed, and no edit", async () => {
  const withBody = (text, body) => text.replaceAll("</item>", `<description>${body}</description></item>`);
  const site = await startSite({ "/feed": withBody(feed("b", "a"), "One") });
  const { run } = pythonSandbox({ FEED_URL: site.url("/feed"), WEBHOOK_URL: site.url("/hook") });
  const bot = async () => (await run([python, example("python/post_new.py")])).status;

  site.statusFor = ({ title }) => (title === "b" ? 302 : 200);
  expect(await bot()).toBe(1);
  site.statusFor = () => 200;
  site.pages["/feed"] = "";
  expect(await bot()).toBe(1);
  site.pages["/feed"] = withBody(feed("a"), "Two");
  expect([await bot(), await bot()]).toEqual([0, 0]);
  expect(site.posts.map(({ body, status }) => `${body.title} ${status}`)).toEqual(["a 200", "b 302", "b 200"]);
  expect(site.posts[2].key).toBe(site.posts[1].key);
});

test("the Scrapy pipeline posts each listing once, even one that failed and has left the site", async () => {
  const page = (...names) =>
    `<html>${names.map((name) => `<article><a href="/${name}">${name}</a></article>`).join("")}</html>`;
  const site = await startSite({ "/": page("a", "b") });
  const { run } = pythonSandbox();
  const spider = [python, "-m", "scrapy", "runspider", example("scrapy/new_listings.py"), "--loglevel=ERROR"];
  const crawl = async () =>
    (await run([...spider, "-a", `url=${site.url("/")}`, "-s", `WEBHOOK_URL=${site.url("/hook")}`])).stderr;

  site.statusFor = ({ title }) => (title === "b" ? 500 : 200);
  expect(await crawl()).toMatch(/Not posted yet: .*\/b: HTTP Error 500/);
  site.statusFor = () => 200;
  site.pages["/"] = page("c", "a");
  expect((await crawl()) + (await crawl())).not.toContain("ERROR");
  expect(site.accepted().map(({ title }) => title)).toEqual(["a", "c", "b"]);
});

const PROGRAMS = readFileSync(join(ROOT, "docs/python.md"), "utf8").match(/(?<=^```python\n)[\s\S]*?(?=^```)/gm);

test.each(PROGRAMS)("program %# in docs/python.md prints what its comments say", async (code) => {
  const { run, path } = pythonSandbox();
  copyFileSync(example("feed.xml"), path("feed.xml"));
  const { stdout, stderr } = await run([python, "-c", code]);
  expect(stdout, stderr).toBe(code.match(/(?<=print.* {2}# ).*\n/g).join(""));
});
