const LABEL = /^(?:(?:grand|sub) ?)?(?:total(?:s|e|es|t)?|totaal|sum(?:me|ma)?|gesamt(?:summe)?|итого|合計|合计) ?:?$/i;
const AMOUNT = /^\p{Sc}?\s*(-?\d[\d\s.,']*)[\p{Sc}%]?$/u;
/** Half a cent. */
const ROUNDING = 0.005;

interface Row {
  readonly cells: readonly string[];
}

function amountOf(cell: string, decimalMark: string): number {
  const digits = cell === "" ? "0" : AMOUNT.exec(cell)?.[1];
  return Number(digits?.replace(/[^\d-]/g, (mark) => (mark === decimalMark ? "." : "")));
}

/** How many amounts above add up to this cell, if they do. */
function termsOf(cell: string, above: readonly string[]): number | undefined {
  for (const decimalMark of [".", ","]) {
    const amounts = above.map((each) => amountOf(each, decimalMark)).filter((amount) => amount !== 0);
    const sum = amounts.reduce((total, amount) => total + amount, 0);
    if (Math.abs(sum - amountOf(cell, decimalMark)) < ROUNDING) return amounts.length;
  }
  return undefined;
}

const labelOf = ({ cells }: Row): string | undefined => LABEL.exec(cells.find(Boolean) ?? "")?.[0];

/**
 * The label alone proves nothing, as Total is also a company. Either it stands where the other rows have a URL, beside
 * nothing but amounts, or every other cell is empty or its column's sum.
 */
function holdsTotals(row: Row, above: readonly Row[], isAtEnd: boolean): boolean {
  const [[labelColumn, label] = [0, ""], ...figures] = [...row.cells.entries()].filter(([, cell]) => cell !== "");
  const column = (at: number): string[] => above.map(({ cells }) => cells[at] ?? "");
  if (above.length === 0 || figures.length === 0) return false;
  if (column(labelColumn).every((cell) => /^https?:\/\//i.test(cell)))
    return figures.every(([, cell]) => AMOUNT.test(cell));
  // Amid other rows, a plain "Total" may be the third of a ranking: 1, 2, 3.
  if (!isAtEnd && !/^sub/i.test(label)) return false;
  const terms = figures.map(([at, cell]) => termsOf(cell, column(at)));
  return !terms.includes(undefined) && terms.some((count = 0) => count > 1);
}

/** Leaves out the rows that are proved to hold the totals of their section, or of the whole table. */
export function withoutTotals<T extends Row>(rows: readonly T[]): T[] {
  const lastPlain = rows.findLastIndex((row) => labelOf(row) === undefined);
  const kept: T[] = [];
  let sectionStart = 0;
  for (const [at, row] of rows.entries()) {
    const isLabelled = labelOf(row) !== undefined;
    const isTotals =
      isLabelled &&
      (holdsTotals(row, kept.slice(sectionStart), at > lastPlain) ||
        (at === rows.length - 1 && holdsTotals(row, kept, true)));
    if (!isTotals) kept.push(row);
    if (isLabelled) sectionStart = kept.length;
  }
  return kept;
}
