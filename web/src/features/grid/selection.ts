export type Cell = readonly [column: number, row: number];

export interface Selection {
  kind: "cells" | "rows" | "columns";
  columns: number[];
  /** Runs of rows on screen, each from its start to just before its end. There may be millions of rows. */
  spans: (readonly [start: number, end: number])[];
  /** The cell that has the cursor, or else the first one. */
  cell: Cell;
}

export function range(start: number, end: number): number[] {
  return Array.from(
    { length: Math.max(0, end - start) },
    (_, index) => start + index,
  );
}

export function rowCount({ spans }: Selection): number {
  return spans.reduce((sum, [start, end]) => sum + end - start, 0);
}

export function rowsOf({ spans }: Selection): number[] {
  return spans.flatMap(([start, end]) => range(start, end));
}
