import type { ColumnInfo, Version } from "./types";

export function isNumber({ kind }: { kind: string }): boolean {
  return kind === "integer" || kind === "decimal" || kind === "float";
}

export function isDate({ kind }: ColumnInfo): boolean {
  return kind === "date" || kind === "date_time";
}

const PAGE_CELLS = 20_000;

/** How many rows to ask for at once: fewer, the more columns there are. */
export function pageSize(version: Version): number {
  return Math.max(
    10,
    Math.min(200, Math.floor(PAGE_CELLS / version.columns.length)),
  );
}
