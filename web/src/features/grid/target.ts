import type { Edit, ProjectState, Version } from "@/api";
import { sendEdits } from "@/state";
import { refuseIfTooMany } from "./clipboard";
import { showRefusal } from "./draft";
import { shiftsRows } from "./edits";
import { fetchRows, type RowSource } from "./rowSource";
import { range, rowCount, rowsOf, type Selection } from "./selection";
import type { Rows } from "./useRows";

/** The table in the grid, as the thing that edits are sent to. */
export interface Target {
  /** As it was when the rows on screen were its own. */
  project: ProjectState;
  version: Version;
  rowSource: RowSource;
  rows: Rows;
  inView: boolean;
}

/** Resolves to the new state, or to nothing once the error has been shown. */
export async function send(
  { project, version, rows, inView }: Target,
  edits: Edit[] | Promise<Edit[]>,
): Promise<ProjectState | undefined> {
  let list: Edit[] = [];
  try {
    list = Array.isArray(edits) ? edits : await edits;
    const shifts = shiftsRows(list, inView ? version.rows : rows.total);
    return list.length ? await sendEdits(project, list, shifts) : undefined;
  } catch (error) {
    showRefusal(error, list);
    return undefined;
  }
}

/** Sends edits of rows on screen, given where these are in the table. Those past the end of a view are new. */
export function sendAt(
  target: Target,
  indexes: number[],
  edits: (positions: number[]) => Edit[],
): void {
  void send(target, findPositions(target, indexes).then(edits));
}

export async function findPositions(
  { version, rowSource, rows, inView }: Target,
  indexes: number[],
): Promise<number[]> {
  if (!inView) return indexes;
  const found = await fetchRows(
    rowSource,
    indexes.filter((index) => index < rows.total),
  );
  return [
    ...found.map(({ position }) => position),
    ...range(version.rows, version.rows + indexes.length - found.length),
  ];
}

/** The selected rows, without the one that adds a row. */
export function listSelectedRows(
  { rows }: Target,
  selection: Selection,
): number[] {
  return rowsOf(selection).filter((index) => index < rows.total);
}

export function columnNames({ rows }: Target, selection?: Selection): string[] {
  const names = rows.columns.map(({ name }) => name);
  return selection?.columns.flatMap((index) => names[index] ?? []) ?? names;
}

/** Sets the selected cells, but for those of the row `source`. */
export function fill(
  target: Target,
  selection: Selection,
  value: (column: number) => string,
  source?: number,
): void {
  if (refuseIfTooMany(rowCount(selection) * selection.columns.length)) return;
  const names = columnNames(target);
  const sets = (row: number): Edit[] =>
    selection.columns.map((index) => ({
      edit: "set",
      table: target.version.table,
      row,
      column: names[index] ?? "",
      value: value(index),
    }));
  const filled = listSelectedRows(target, selection).filter(
    (row) => row !== source,
  );
  sendAt(target, filled, (found) => found.flatMap(sets));
}

export async function fillDown(
  target: Target,
  selection: Selection,
): Promise<void> {
  const top = selection.spans[0]?.[0] ?? 0;
  const source = rowCount(selection) > 1 ? top : top - 1;
  if (source < 0) return;
  // The row on screen has what was just typed, which the stored one may still lack.
  const row =
    target.rows.row(source) ?? (await fetchRows(target.rowSource, [source]))[0];
  fill(target, selection, (column) => row?.cells[column] ?? "", source);
}
