export type Table = readonly (readonly string[])[];

export function figure(value: number): string {
  return value >= 100 ? Math.round(value).toLocaleString("en") : value.toPrecision(value >= 10 ? 3 : 2);
}

export function markdown([header = [], ...rows]: Table): string {
  return [header, header.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |\n`).join("");
}

export interface Bar {
  readonly label: string;
  /** How many times faster, or smaller, seen is. */
  readonly ratio: number;
  readonly target: number;
}

/** One bar a comparison on a log scale, with a tick at its target. */
export function chart(bars: readonly Bar[]): string {
  const [left, width, rowHeight, top] = [330, 760, 28, 44];
  const most = Math.max(...bars.map(({ ratio }) => ratio), 10);
  const x = (ratio: number): number =>
    Math.round(left + (Math.log(2 * ratio) / Math.log(2 * most)) * (width - left - 60));
  const height = top + bars.length * rowHeight + 16;
  const rows = bars.map(({ label, ratio, target }, at) => {
    const y = top + at * rowHeight;
    const end = Math.max(x(ratio), x(1));
    return [
      `<text x="${left - 10}" y="${y + 14}" text-anchor="end">${label}</text>`,
      `<rect x="${Math.min(x(ratio), x(1))}" y="${y}" width="${Math.abs(x(ratio) - x(1))}" height="19" fill="${ratio >= target ? "#2f7d5b" : "#c9792b"}"/>`,
      `<path d="M${x(target)} ${y - 2}v23" stroke="#111" stroke-width="2"/>`,
      `<text x="${Math.max(end, x(target)) + 6}" y="${y + 14}">${figure(ratio)}x</text>`,
    ].join("");
  });
  const title = "Times better than the peer (log scale; the tick is the target)";
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="13">`,
    `<title>${title}</title><rect width="100%" height="100%" fill="#fff"/>`,
    `<text x="16" y="24" font-weight="bold">${title}</text>`,
    `<path d="M${x(1)} ${top - 6}V${height - 16}" stroke="#999"/>`,
    ...rows,
    "</svg>\n",
  ].join("\n");
}
