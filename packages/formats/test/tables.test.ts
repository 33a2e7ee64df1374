import { describe, expect, it } from "vitest";
import { chunks, values } from "./read.ts";

const csv = { name: "items.csv" };
const rows = [
  { url: "https://a.example/1", title: "One, two" },
  { url: "https://a.example/2", title: "Three" },
];
const table = 'url,title\nhttps://a.example/1,"One, two"\nhttps://a.example/2,Three\n';
const separated = (by: string): string => `url${by}title\n${rows.map((row) => row.url + by + row.title).join("\n")}`;

describe("a table", () => {
  it.each([
    ["commas", table],
    ["semicolons", separated(";")],
    ["tabs", separated("\t")],
    ["a sep= line", `sep=^\r\n${separated("^")}`],
    ["a title above", `Reading list, June\n\n${separated(";")}`],
    ["a padded title that is a field's name", `Summary,\n,\n${table}`],
    ["empty rows", table.replaceAll("\n", "\r\n,\r\n\r\n")],
    ["trailing separators", table.replaceAll("\n", ",\n")],
  ])("is read with %s", async (_, text) => {
    expect(await values(text, csv)).toEqual(rows);
  });

  it("skips the header of a second file joined to it", async () => {
    expect(await values(table + table, csv)).toEqual([...rows, ...rows]);
  });

  it("maps headers whatever their case", async () => {
    const [chunk] = await chunks("URL, Title ,CVE ID\nu,t,c\n", {
      ...csv,
      fields: { key: "cveID" },
      required: ["key"],
    });
    expect(chunk?.fields).toEqual({ url: "URL", title: "Title", key: "CVE ID" });
    expect(chunk?.items).toEqual([{ value: { URL: "u", Title: "t", "CVE ID": "c" }, position: 2 }]);
  });

  it("keeps digits, and the commas in a single column", async () => {
    expect(await values("id,n\n007,9007199254740993\n", csv)).toEqual([{ id: "007", n: "9007199254740993" }]);
    expect(await values("url\nhttps://a.example/1,2\n", csv)).toEqual([{ url: "https://a.example/1,2" }]);
  });

  it("loses no first row when there is no header", async () => {
    expect(await values("One,https://a.example/1\n", csv)).toEqual([{ column1: "One", url: "https://a.example/1" }]);
  });

  it("keeps bare quotes between tabs", async () => {
    expect(await values('id\ttitle\n1\t"So" it goes\n2\tb\n', { format: "tsv" })).toEqual([
      { id: "1", title: '"So" it goes' },
      { id: "2", title: "b" },
    ]);
  });

  it("names a row with too many cells", async () => {
    expect(await chunks(`${table}a,b,c\n`, csv)).toMatchObject([{ items: [{}, {}], invalid: [{ position: 4 }] }]);
  });

  it.each([
    [`${table}https://a.example/3,"Fo`, "cut off"],
    [`${table}https://a.exa`, "cut off"],
    ["<html><body>502</body></html>", "HTML page"],
    ['{"error":"busy"}', "API error"],
  ])("is an error when the download failed: %j", async (text, message) => {
    await expect(values(text, csv)).rejects.toThrow(message);
  });

  it("pads a short row, but not to the width of thousands of headings", async () => {
    expect(await values("id,title\n1\n2\n", csv)).toEqual([
      { id: "1", title: "" },
      { id: "2", title: "" },
    ]);
    const headings = Array.from({ length: 5000 }, (_, n) => `h${n}`);
    const [row] = await values(`id,${headings},content\n1\n2\n`, csv);
    expect(row).toMatchObject({ id: "1", content: "" });
    expect(Object.keys(row as object).length).toBeLessThan(200);
  });

  it.each([
    ["Total;;30", "10", "20", 2],
    ["Grand total:;;$1,230.30", "$1,210.10", "$20.20", 2],
    [";Summe;1.230,30 €", "1.210,10 €", "20,20 €", 2],
    ["Total;;31", "10", "20", 3],
    ["Total;France;30", "10", "20", 3],
    ["Total;;10", "10", "", 3],
    ["Total;;", "10", "20", 3],
    ["Eni;;30", "10", "20", 3],
  ])("leaves out a last row only if it is proved to hold totals: %s", async (last, first, second, count) => {
    expect(await values(`id;country;sales\nShell;UK;${first}\nBP;UK;${second}\n${last}\n`, csv)).toHaveLength(count);
  });

  it.each([
    ["a column with one amount", "id,price,stock|a,10,0|b,-4,4|Total,6,4", "a,b"],
    ["under URLs", "url,price|https://a.example/,12|Total,12", "https://a.example/"],
    ["sections", "id,n|a,1|b,2|Subtotal,3|c,4|d,5|Subtotal,9|Grand total,12", "a,b,c,d"],
    ["a ranking", "id,rank|a,1|b,2|Total,3|d,4", "a,b,Total,d"],
    ["a name under URLs", "url,note|https://a.example/,x|Total,oil", "https://a.example/,Total"],
  ])("tells totals from items: %s", async (_name, rows, expected) => {
    const items = (await values(`${rows.replaceAll("|", "\n")}\n`, csv)) as object[];
    expect(items.map((item) => Object.values(item)[0]).join()).toBe(expected);
  });

  it("is not mistaken for lines", async () => {
    await expect(values(table)).rejects.toThrow('`format: "csv"`');
  });
});
