import type { ColumnInfo } from "@/api";
import type { Completion } from "@/ui";

/** A name in the form that formulas and sentences always read as a name. */
export function bracketed(name: string): string {
  return `[${name.replaceAll("]", "]]")}]`;
}

export function quoted(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}

const PLAIN_NAME = /^\p{L}[\p{L}\p{N}_]{2,}$/u;
const LAST_NAME = /\[([^\]]*)$|\p{L}[\p{L}\p{N}_]*$/u;

/** The columns that the name at the end of a formula may become. */
export function completeFormula(
  formula: string,
  columns: ColumnInfo[],
): Completion[] {
  const last = LAST_NAME.exec(formula);
  const inQuotes = formula.split('"').length % 2 === 0;
  if (!last || inQuotes) return [];
  const begun = (last[1] ?? last[0]).toLowerCase();
  const names = new Set(
    columns
      .map(({ name }) => name)
      .filter((name) => name.toLowerCase().startsWith(begun)),
  );
  return [...names]
    .map((name) => ({
      label: name,
      detail: "column",
      text:
        formula.slice(0, last.index) +
        (PLAIN_NAME.test(name) ? name : bracketed(name)),
    }))
    .filter(({ text }) => text !== formula)
    .slice(0, 6);
}
