import { describe, expect, it } from "vitest";
import { chunks, rss, values } from "./read.ts";

const source_id = "https://a.example/";
const atom = (body: string, attributes = ""): string =>
  `<feed xmlns="http://www.w3.org/2005/Atom" ${attributes}><link href="${source_id}"/>${body}</feed>`;

describe("feed entries", () => {
  it("come from RSS with the fields that a bot posts", async () => {
    const [chunk] = await chunks(
      rss(`<item><title>A &amp; B</title><link> /p/1?a=1&amp;b=2 </link><guid isPermaLink="false">7</guid>
        <description>Short</description><content:encoded><![CDATA[<p>Long &amp; full</p>]]></content:encoded>
        <pubDate>Mon, 01 Jun 2026 10:00:00 GMT</pubDate><dc:creator>Ann</dc:creator><category>x</category>
        <category>y</category><enclosure url="/1.mp3" type="audio/mpeg" length="12"/></item>`),
    );
    expect(chunk?.source).toBe(source_id);
    expect(chunk?.items[0]?.value).toStrictEqual({
      url: "https://a.example/p/1?a=1&b=2",
      id: "7",
      title: "A & B",
      content: "<p>Long &amp; full</p>",
      summary: "Short",
      published: "Mon, 01 Jun 2026 10:00:00 GMT",
      author: "Ann",
      categories: ["x", "y"],
      enclosure: { url: "https://a.example/1.mp3", type: "audio/mpeg", length: 12 },
      source_id,
    });
  });

  it("take a permalink guid as the link, and no other", async () => {
    const guid = (attribute: string): string => `<item><guid ${attribute}>https://a.example/1</guid></item>`;
    expect(await values(rss(guid("") + guid('isPermaLink="false"')))).toStrictEqual([
      { url: "https://a.example/1", id: "https://a.example/1", source_id },
      { id: "https://a.example/1", source_id },
    ]);
  });

  it("use the title as content only without id, link and body", async () => {
    const items = ["", "<guid>1</guid>", "<link>/1</link>"].map((more) => `<item><title>T</title>${more}</item>`);
    expect(await values(rss(items.join("")))).toEqual([
      { title: "T", content: "T", source_id },
      { title: "T", id: "1", source_id },
      { title: "T", url: `${source_id}1`, source_id },
    ]);
  });

  it.each([
    rss('<item><pubDate>P</pubDate><atom:updated>U</atom:updated><enclosure url="/1.mp3"/></item>'),
    atom('<entry><published>P</published><updated>U</updated><link rel="enclosure" href="/1.mp3"/></entry>'),
    `<rdf:RDF><channel><link>${source_id}</link></channel><item><dc:date>P</dc:date>
      <dcterms:modified>U</dcterms:modified><enc:enclosure rdf:resource="/1.mp3"/></item></rdf:RDF>`,
    `{"version":"https://jsonfeed.org/version/1","home_page_url":"${source_id}",
      "items":[{"id":"1","date_published":"P","date_modified":"U","attachments":[{"url":"/1.mp3"}]}]}`,
  ])("keep both dates and the enclosure: %s", async (feed) => {
    expect(await values(feed)).toMatchObject([
      { published: "P", updated: "U", enclosure: { url: `${source_id}1.mp3` } },
    ]);
  });

  it("come from an Atom entry document, whose own link is no source", async () => {
    const entry = (more: string): string => `<entry><id>urn:1</id><link href="${source_id}1"/>${more}</entry>`;
    expect(await values(entry("") + entry(`<source><link href="${source_id}"/></source>`))).toEqual([
      { id: "urn:1", url: `${source_id}1` },
      { id: "urn:1", url: `${source_id}1`, source_id },
    ]);
  });

  it("come from Atom with the alternate link, resolved against xml:base", async () => {
    const entry = `<entry xml:base="2026/"><id>tag:1</id><link rel="replies" href="c"/><link href="post"/>
      <title type="html">It&amp;#8217;s &lt;b&gt;here&lt;/b&gt;</title><author><name>Ann</name></author>
      <content type="xhtml"><div>a &lt; <b>b</b><br/></div></content></entry>`;
    expect(await values(atom(entry, 'xml:base="https://b.example/blog/"'))).toEqual([
      {
        url: "https://b.example/blog/2026/post",
        id: "tag:1",
        title: "It’s here",
        content: "<div>a &lt; <b>b</b><br></div>",
        author: "Ann",
        source_id,
      },
    ]);
  });

  it("come from RDF, and from Atom under a prefix", async () => {
    const rdf = `<rdf:RDF><channel><link>${source_id}</link><items><rdf:Seq><rdf:li/></rdf:Seq></items></channel>
      <item rdf:about="urn:1"><link>/1</link></item></rdf:RDF>`;
    const prefixed = `<a:feed xmlns:a="http://www.w3.org/2005/Atom"><a:link href="${source_id}"/>
      <a:entry><a:id>urn:1</a:id><a:link href="/1"/></a:entry></a:feed>`;
    for (const feed of [rdf, prefixed]) {
      expect(await values(feed)).toEqual([{ url: "https://a.example/1", id: "urn:1", source_id }]);
    }
  });

  it("come from JSON Feed with numeric ids exact", async () => {
    const feed = `{"version":"https://jsonfeed.org/version/1.1","home_page_url":"${source_id}",
      "items":[{"id":9007199254740993,"url":"/1","content_text":"Hi"}]}`;
    expect(await values(feed, { format: "feed" })).toEqual([
      { id: 9007199254740993n, url: "https://a.example/1", content_text: "Hi", content: "Hi", source_id },
    ]);
  });

  it("keep their own source when feeds are concatenated or have no site link", async () => {
    const item = "<item><guid>1</guid></item>";
    const found = await chunks(`${rss(item)}\n<?xml version="1.0"?>${rss(item, "<title>Other</title>")}`);
    expect(found.map((chunk) => chunk.source)).toEqual([source_id, "Other"]);
  });

  it("may be none", async () => {
    expect(await chunks(rss(""))).toMatchObject([{ items: [], invalid: [] }]);
  });
});

describe("a sitemap", () => {
  const page = (path: string, more = ""): string => `<url><loc>${source_id}${path}</loc>${more}</url>`;

  it("gives each page once, with a date and no content", async () => {
    const image = `<image:image><image:loc>${source_id}a.png</image:loc></image:image>`;
    const text = `<urlset>${page("a", `${image}<lastmod>2026-06-01</lastmod>`)}${page("b")}${page("a")}</urlset>`;
    expect(await values(text)).toEqual([
      { url: `${source_id}a`, updated: "2026-06-01", source_id: "sitemap:a.example" },
      { url: `${source_id}b`, source_id: "sitemap:a.example" },
    ]);
  });

  it("loses no page to a missing end tag, and may be empty", async () => {
    expect(await values(`<urlset>${page("a").replace("</url>", "")}${page("b")}</urlset>`)).toHaveLength(2);
    expect(await chunks("<urlset></urlset>")).toMatchObject([{ kind: "feed", items: [] }]);
  });

  it("is refused when it is an index, with the sitemaps to fetch", async () => {
    const index = `<sitemapindex><sitemap><loc>${source_id}posts.xml</loc></sitemap></sitemapindex>`;
    await expect(values(index)).rejects.toThrow(/sitemap index.*a\.example\/posts\.xml/);
  });
});

describe("a slightly broken feed", () => {
  it.each([
    ["a bare ampersand", "AT&T & co", "AT&T & co"],
    ["HTML entities", "Caf&eacute;&nbsp;&amp;eacute;", "Café\u00a0&eacute;"],
    ["a bare less-than sign", "I <3 x < y", "I <3 x < y"],
    ["unclosed HTML", "a<br>b<p>c", "a<br>b<p>c</p>"],
    ["an unclosed script", "a<script>b", "a<script>b</script>"],
    ["a cut-off link", 'Read <a href="https://x.exa', 'Read <a href="https://x.exa'],
    ["a cut-off comment", "Intro <!-- mo", "Intro <!-- mo"],
    ["a cut-off CDATA section", "<![CDATA[<p>Intro", "<p>Intro"],
    ["600 line breaks", "a<br>".repeat(600), "a<br>".repeat(600)],
    ["a feed's tags in its text", "a </item> b </rss> <item> c", "a  b  <item> c</item>"],
    [
      "a whole feed in CDATA",
      `<![CDATA[${rss("<item><description>a</description></item>")}]]>`,
      rss("<item><description>a</description></item>"),
    ],
    ["entities in CDATA", "<![CDATA[&eacute; <script>]]>", "&eacute; <script>"],
  ])("is read despite %s", async (_, written, content) => {
    const items = `<item><description>${written}</description><guid>1</guid></item><item><guid>2</guid></item>`;
    expect(await values(rss(items))).toEqual([
      { id: "1", content, source_id },
      { id: "2", source_id },
    ]);
  });

  it("loses no entry to a missing end tag", async () => {
    expect(await values(rss("<item><guid>1</guid><item><guid>2</guid></item>"))).toMatchObject([
      { id: "1" },
      { id: "2" },
    ]);
  });

  it("loses no entry to one that stops dead inside CDATA", async () => {
    const entry = (n: number): string => `<item><guid>${n}</guid><title><![CDATA[On ${n}]]></title></item>`;
    expect(await values(rss(entry(1).slice(0, entry(1).indexOf("]]>")) + entry(2)))).toEqual([
      { id: "1", title: "On 1", source_id },
      { id: "2", title: "On 2", source_id },
    ]);
  });

  it("names the entry that it cannot read, and keeps the others", async () => {
    const deep = `<item><title>Deep</title><link>/2</link><description>${"<a>".repeat(9000)}${"</a>".repeat(9000)}</description></item>`;
    const [chunk] = await chunks(rss(`<guid>0</guid></item><item><guid>1</guid></item>${deep}<guid>3</guid></item>`));
    expect(chunk?.items).toMatchObject([{ value: { id: "1" } }, { value: { id: "3" }, position: 4 }]);
    expect(chunk?.invalid).toEqual([
      { position: 1, reason: "the entry has no start tag" },
      { position: 3, reason: "the entry (Deep, https://a.example/2) is nested more than 500 levels deep" },
    ]);
  });

  it("is read despite a server's notes around it", async () => {
    const text = `Warning: slow query\n<?xml version="1.0"?>${rss("<item><guid>1</guid></item>")}<!-- cached --> 0.2 s`;
    expect(await values(text)).toHaveLength(1);
  });
});

describe("XML that is no whole feed", () => {
  it("is an error wherever it is cut", async () => {
    for (const body of ["<![CDATA[</channel></rss>]]>", "a<br>b"]) {
      const feed = rss(`<item><guid a="b">1</guid><!-- </rss> --><description>${body}</description></item>`);
      for (let length = 2; length < feed.length; length++) {
        await expect(values(feed.slice(0, length))).rejects.toMatchObject({ code: "invalid_input" });
      }
    }
  });

  it.each([
    ["<!DOCTYPE html>\n<html><body>502</body></html>", /HTML page/],
    ['<?xml version="1.0"?><html><body>502</body></html>', /HTML page/],
    [`${rss("")}<html><body>502</body></html>`, /HTML page/],
    ["<Error><Code>AccessDenied</Code></Error>", /root element is <Error>/],
    ["<rss><error>busy</error></rss>", /no <channel>/],
  ])("is refused: %s", async (text, message) => {
    await expect(values(text)).rejects.toThrow(message);
  });
});

describe("entities that a document declares", () => {
  const titled = (declarations: string): string =>
    `<!DOCTYPE rss [${declarations}]>${rss("<item><title>&e9;</title></item>")}`;

  it("are expanded, but never fetched", async () => {
    expect(await values(titled('<!ENTITY e9 "Acme">'))).toMatchObject([{ title: "Acme" }]);
    expect(await values(titled('<!ENTITY e9 SYSTEM "notes.txt">'))).toMatchObject([{ title: "&e9;" }]);
  });

  it("are refused when they multiply or loop", async () => {
    const levels = Array.from({ length: 9 }, (_, n) => `<!ENTITY e${n + 1} "${`&e${n};`.repeat(10)}">`);
    for (const declarations of [`<!ENTITY e0 "ha">${levels.join("")}`, '<!ENTITY e9 "&e9;">']) {
      await expect(values(titled(declarations))).rejects.toMatchObject({ code: "limit_exceeded" });
    }
  });
});
