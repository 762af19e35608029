import type { Completion } from "@/ui";
import type { ColumnInfo, Schemas } from "./types";

/** A name in the form that formulas and sentences always read as a name. */
export function bracketName(name: string): string {
  return `[${name.replaceAll("]", "]]")}]`;
}

export function quoteText(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}

const PLAIN_NAME = /^\p{L}[\p{L}\p{N}_]{2,}$/u;
const LAST_NAME = /\[([^\]]*)$|\p{L}[\p{L}\p{N}_]*$/u;

/** The columns, and then the functions, that the name at the end of a formula may become. */
export function completeFormula(
  formula: string,
  columns: ColumnInfo[],
  functions: Schemas["FunctionView"][],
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
  const start = formula.slice(0, last.index);
  const named = [...names].map((name) => ({
    label: name,
    detail: "column",
    text: start + (PLAIN_NAME.test(name) ? name : bracketName(name)),
  }));
  // A name in brackets is a column's, and a finished one needs no more offers.
  const isColumn =
    last[1] !== undefined || named.some(({ text }) => text === formula);
  const called = functions
    .filter(({ name }) => !isColumn && name.toLowerCase().startsWith(begun))
    .toSorted((a, b) => a.name.length - b.name.length)
    .map(({ name, usage }) => ({
      label: usage,
      detail: "function",
      text: `${start}${name}(`,
    }));
  return [...named, ...called]
    .filter(({ text }) => text !== formula)
    .slice(0, 6);
}
