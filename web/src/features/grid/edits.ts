import type { Edit } from "@/api";
import { range } from "./selection";

/** Names such as `Column 4` that the table does not have yet. */
export function freshNames(taken: string[], amount: number): string[] {
  const used = new Set(taken.map((name) => name.toLowerCase()));
  const names: string[] = [];
  for (let number = taken.length + 1; names.length < amount; number++) {
    if (!used.has(`column ${number}`)) names.push(`Column ${number}`);
  }
  return names;
}

interface Shape {
  table: string;
  columns: string[];
  rows: number;
}

/** Writes a block of values, adding the rows and columns that it needs at the table's ends. */
export function writeBlock(
  { table, columns, rows }: Shape,
  positions: number[],
  left: number,
  values: string[][],
): Edit[] {
  const width = values.reduce(
    (widest, line) => Math.max(widest, line.length),
    0,
  );
  const added = freshNames(columns, left + width - columns.length);
  const names = [...columns, ...added];
  const end = positions.reduce(
    (last, position) => Math.max(last, position + 1),
    rows,
  );
  return [
    ...added.map((name, index): Edit => ({
      edit: "insert_column",
      table,
      at: columns.length + index,
      name,
    })),
    ...range(rows, end).map((at): Edit => ({ edit: "insert_row", table, at })),
    ...positions.flatMap((row, line) =>
      (values[line] ?? []).map((value, index): Edit => ({
        edit: "set",
        table,
        row,
        column: names[left + index] ?? "",
        value,
      })),
    ),
  ];
}

/** Whether a row of a table of this height may be elsewhere afterwards. */
export function shiftsRows(edits: Edit[], height: number): boolean {
  return edits.some((edit) =>
    edit.edit === "insert_row"
      ? edit.at < height
      : ["delete_row", "move_row", "copy_row"].includes(edit.edit),
  );
}

/** From the bottom up, so that each deletion leaves the other positions true. */
export function deleteRows(table: string, positions: number[]): Edit[] {
  return positions
    .toSorted((a, b) => b - a)
    .map((row) => ({ edit: "delete_row", table, row }));
}

/** Inserts copies from `at` on. Within one table, each copy moves the rows below it down. */
export function copyRows(
  table: string,
  positions: number[],
  target: string,
  at: number,
): Edit[] {
  return positions.map((position, done) => ({
    edit: "copy_row",
    table,
    row: table === target && position >= at ? position + done : position,
    to_table: target,
    to: at + done,
  }));
}

export function copyColumns(
  table: string,
  columns: string[],
  target: string,
  at: number,
): Edit[] {
  return columns.map((column, done) => ({
    edit: "copy_column",
    table,
    column,
    to_table: target,
    to: at + done,
  }));
}

/** Inserts rows of values from `at` on. Cells line up by name, and columns that the table lacks are added. */
export function insertRows(
  { table, columns }: Shape,
  at: number,
  names: string[],
  values: string[][],
): Edit[] {
  const added = names.filter((name) => !columns.includes(name));
  return [
    ...added.map((name, index): Edit => ({
      edit: "insert_column",
      table,
      at: columns.length + index,
      name,
    })),
    ...values.flatMap((line, done): Edit[] => [
      { edit: "insert_row", table, at: at + done },
      ...names.map((column, index): Edit => ({
        edit: "set",
        table,
        row: at + done,
        column,
        value: line[index] ?? "",
      })),
    ]),
  ];
}

/** The moves, one after another, that bring some positions together just before what is now at `at`. */
export function moves(
  positions: number[],
  at: number,
): [from: number, to: number][] {
  const sorted = positions.toSorted((a, b) => a - b);
  return [
    ...sorted
      .filter((from) => from < at)
      .map((from, done): [number, number] => [from - done, at - 1]),
    ...sorted
      .filter((from) => from >= at)
      .map((from, done): [number, number] => [from, at + done]),
  ];
}
