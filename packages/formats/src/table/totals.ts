const LABEL = /^(?:(?:grand|sub) ?)?(?:total(?:s|e|es|t)?|totaal|sum(?:me|ma)?|gesamt(?:summe)?|итого|合計|合计) ?:?$/i;
const AMOUNT = /^\p{Sc}?\s*(-?\d[\d\s.,']*)[\p{Sc}%]?$/u;
/** Half a cent. */
const ROUNDING = 0.005;

function amountOf(cell: string, decimalMark: string): number {
  const digits = cell === "" ? "0" : AMOUNT.exec(cell)?.[1];
  return Number(digits?.replace(/[^\d-]/g, (mark) => (mark === decimalMark ? "." : "")));
}

function isSum(cell: string, above: readonly string[]): boolean {
  return [".", ","].some((decimalMark) => {
    const amounts = above.map((each) => amountOf(each, decimalMark)).filter((amount) => amount !== 0);
    const sum = amounts.reduce((total, amount) => total + amount, 0);
    return amounts.length > 1 && Math.abs(sum - amountOf(cell, decimalMark)) < ROUNDING;
  });
}

/** The label alone proves nothing, as Total is also a company: every other cell must be empty or its column's sum. */
export function endsWithTotals(rows: readonly { readonly cells: readonly string[] }[]): boolean {
  const filled = [...(rows.at(-1)?.cells.entries() ?? [])].filter(([, cell]) => cell !== "");
  const [[, label] = [0, ""], ...figures] = filled;
  if (!LABEL.test(label) || figures.length === 0) return false;
  const above = rows.slice(0, -1);
  return figures.every(([column, cell]) =>
    isSum(
      cell,
      above.map(({ cells }) => cells[column] ?? ""),
    ),
  );
}
