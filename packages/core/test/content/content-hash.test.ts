import { hash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { contentHash, HASH_VERSION } from "../../src/identity/content/content-hash.ts";

describe("golden values, which only a new hash version may change", () => {
  it("pins the digest", () => {
    expect(HASH_VERSION).toBe(1);
    expect(contentHash("Test")).toBe("9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08");
  });

  it.each([
    ["  Two\t\r\n Words\u00a0", "two words"],
    ["<p>It&rsquo;s <b>o</b>ut</p><p>Points: 4</p>", "it's out"],
    ["<ul><li>One<li>Two</ul>a<br>b<BR/>c", "one two a b c"],
    ['<!DOCTYPE html><style>p{}</style><!-- <p> --><a title="a > b">A</a><script>1<2</script>', "a"],
    ["<![CDATA[<p>Text<o:p></o:p></p>]]>", "text"],
    ["&#147;A&#148; &#x26; &lt;b&gt; &amp;lt; &unknown; ?a&copy=1", '"a" & <b> &lt; &unknown; ?a&copy=1'],
    ["CAFE\u0301 „x“ «y» ﬁn… ＡＢ１ so\u00adft", 'café "x" "y" fin... ab1 soft'],
    ["Story\n101 points by pg 2 hours ago | hide | 12 comments", "story hide"],
    ["Posted by ann · 3 min ago · 1.2k views", "posted by ann"],
    ["<p>Index falls\n300 points\ntoday</p>", "index falls 300 points today"],
    ["19.99", "19.99"],
    ["0", "0"],
    [
      '<a href="/x"><IMG alt="A" SRC="https://a.example/Ab.png?a=1&amp;b"></a>\n3 likes',
      "https://a.example/Ab.png?a=1&b",
    ],
    ["<img src=/1.png><iframe src='/2'></iframe>", "/1.png\n/2"],
  ])("hashes %j as %j", (body, normal) => {
    expect(contentHash(body)).toBe(hash("sha256", normal));
  });
});

describe("a body with nothing in it has no hash", () => {
  it.each([
    "",
    " \n",
    "<p>&nbsp;</p><br>",
    "101 points | 12 comments",
    "1 point, 1 comment",
    "1 point | discuss",
    "Comments: 3",
    "# Comments: 1,204",
    "Comments (3)",
    "[12 comments]",
    "No comments yet",
    "2 hours ago",
    "Updated an hour ago",
    "5m ago",
    "1.2K views • 3 days ago",
    "1,234 stars today",
    "<span>12 comments</span><span>2 hours ago</span>",
    "12\u00a0comments\r\n  40   likes",
  ])("%j", (body) => {
    expect(contentHash(body)).toBeUndefined();
  });
});

describe("a real edit changes the hash", () => {
  it.each([
    ["Index falls 300 points", "Index falls 500 points"],
    ["300 points were lost", "500 points were lost"],
    ["It began 2 hours ago.", "It began 3 hours ago."],
    ["Lakers | 101 points", "Lakers | 99 points"],
    ["4.5 stars", "1 stars"],
    ["Score: 7.5", "Score: 9.8"],
    ["Widget\n12", "Widget\n0"],
    ["$19.99", "$17.99"],
    ["10²", "102"],
    ["Returns Vec<T>", "Returns Vec<U>"],
    ["Returns Vec<B>", "Returns Vec<U>"],
    ["Takes Props<P>", "Takes Props"],
    ["<p>Returns List<Object></p>", "<p>Returns List<Option></p>"],
    ["<p>Returns Vec&lt;u&gt;</p>", "<p>Returns Vec&lt;b&gt;</p>"],
    ["f<U extends A = B>()", "f<U extends A = C>()"],
    ["if a < b and c > d", "if a < e and c > d"],
    ["if a<b and c>d", "if a<b or c>d"],
    ["Use the <dialog> element", "Use the <details> element"],
    ["Mail <ann@a.example>", "Mail <bob@a.example>"],
    ["Open <!-- one", "Open <!-- two"],
    ['<img src="/aB.png">', '<img src="/Ab.png">'],
    ['<img src="/blank.gif" data-src="/1.png">', '<img src="/blank.gif" data-src="/2.png">'],
  ])("%j to %j", (before, after) => {
    expect(contentHash(before)).toBeDefined();
    expect(contentHash(after)).toBeDefined();
    expect(contentHash(before)).not.toBe(contentHash(after));
  });
});

describe("any body", () => {
  const options = { seed: 1, numRuns: 2_000 };
  const line = fc.string({ unit: fc.constantFrom(..."aB1 <>&;'é“|".split(""), "<b>", "&amp;", " points") });

  it("hashes the same as plain text and as escaped HTML", () => {
    const plain = line.filter((text) => !text.includes("&amp;"));
    fc.assert(
      fc.property(plain, (text) => {
        const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
        return contentHash(`<div class="x"><p>${escaped}</p></div>`) === contentHash(text);
      }),
      options,
    );
  });

  it("hashes the same in either Unicode form, and beside a line of counters", () => {
    fc.assert(
      fc.property(fc.oneof(line, fc.string({ unit: "grapheme" })), (text) => {
        return contentHash(`${text.normalize("NFD")}\n7 comments`) === contentHash(text.normalize("NFC"));
      }),
      options,
    );
  });

  // Quadratic work on these would outlast the test's time limit.
  it.each([
    "<",
    "<a ",
    '<a b="',
    "<!--",
    "<script>",
    "<script a=1>",
    "<p>",
    "&",
    "&#1",
    " ",
    "\n",
    "1 like ",
    "|",
    "1,",
    "\u0301\u0323",
  ])("may repeat %j 200,000 times", (piece) => {
    expect(contentHash(`${piece.repeat(200_000)}\nend`)).toMatch(/^[0-9a-f]{64}$/);
  });
});
