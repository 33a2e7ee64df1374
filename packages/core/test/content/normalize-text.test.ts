import { decodeHTMLStrict } from "entities";
import { describe, expect, it } from "vitest";
import { decodeEntities, namedEntities } from "../../src/identity/content/entities.ts";
import { normalizeTitle, plainText } from "../../src/identity/content/normalize-text.ts";

describe("normalizeTitle", () => {
  it.each([
    [" Launch Day ", "launch day"],
    ["Launch  \n day", "launch day"],
    ["Q&amp;A: It&#8217;s “CAFE\u0301”", 'q&a: it\'s "café"'],
    ["Vec<U> and <b>a < b</b>", "vec<u> and <b>a < b</b>"],
    ["12 comments", "12 comments"],
  ])("reads %j as %j", (title, wanted) => {
    expect(normalizeTitle(title)).toBe(wanted);
  });
});

describe("plainText", () => {
  it("drops markup and entities, and keeps case, quotes and counters", () => {
    expect(plainText("<h1>It’s Out</h1>\n<p>Q&amp;A on Vec<T></p><p>3 likes</p>")).toBe(
      "It’s Out Q&A on Vec<T> 3 likes",
    );
  });
});

describe("entities", () => {
  it("decodes each known name as the HTML standard does", () => {
    expect([...namedEntities()].filter(([entity, char]) => decodeHTMLStrict(entity) !== char)).toEqual([]);
  });

  it("decodes numeric references as the HTML standard does", () => {
    const text = `${Array.from({ length: 300 }, (_, code) => `&#${code + 1};`).join("")}&#X1F600;&#039;`;
    expect(decodeEntities(text)).toBe(decodeHTMLStrict(text));
  });

  it("leaves a reference to no character as written", () => {
    expect(decodeEntities("&#0;&#xD800;&#9999999;")).toBe("&#0;&#xD800;&#9999999;");
  });
});
