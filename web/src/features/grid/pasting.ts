import type { Edit, Version } from "@/api";
import { useSession } from "@/state";
import { toast, unusedName } from "@/ui";
import { MOST_CELLS, refuseIfTooMany } from "./clipboard";
import {
  copyColumns,
  copyRows,
  deleteRows,
  insertRows,
  moves,
  writeBlock,
} from "./edits";
import { range, type Selection } from "./selection";
import { columnNames, fill, send, sendAt, type Target } from "./target";
import { fromTsv } from "./tsv";

/** Whole rows or columns, as they were when they were copied. */
interface Copied {
  text: string;
  version: Version;
  cut?: boolean;
}

export function paste(
  target: Target,
  selection: Selection,
  text = useSession.getState().copied?.text ?? "",
): void {
  const { copied } = useSession.getState();
  const whole =
    copied?.text.replaceAll("\r\n", "\n") === text.replaceAll("\r\n", "\n")
      ? copied
      : undefined;
  if (whole?.cut) useSession.setState({ copied: { ...whole, cut: false } });
  if (whole?.cut && !isCurrent(target, whole))
    toast(
      "The table has changed since you cut, so this is pasted as a copy.",
      "warn",
    );
  if (whole?.columns) pasteColumns(target, selection, whole, whole.columns);
  else if (whole?.positions)
    pasteRows(target, selection, whole, whole.positions);
  else pasteValues(target, selection, fromTsv(text));
}

/** Names and positions hold only in the version that they were copied from. */
function isCurrent({ project }: Target, { version }: Copied): boolean {
  return project.tables.some(({ id }) => id === version.id);
}

function pasteRows(
  target: Target,
  selection: Selection,
  copied: Copied,
  from: number[],
): void {
  const [{ table, rows }, source] = [target.version, copied.version.table];
  sendAt(target, [selection.spans[0]?.[0] ?? 0], ([above = 0]) => {
    const at = Math.min(rows, above + 1);
    if (!isCurrent(target, copied)) {
      const names = copied.version.columns.map(({ name }) => name);
      return insertRows(
        { table, columns: columnNames(target), rows },
        at,
        names,
        fromTsv(`${copied.text}\n`),
      );
    }
    if (copied.cut && source === table)
      return moves(from, at).map(([row, to]): Edit => ({
        edit: "move_row",
        table,
        row,
        to,
      }));
    return [
      ...copyRows(source, from, table, at),
      ...(copied.cut ? deleteRows(source, from) : []),
    ];
  });
}

function pasteColumns(
  target: Target,
  selection: Selection,
  copied: Copied,
  columns: string[],
): void {
  const [{ table }, source] = [target.version, copied.version.table];
  const at = (selection.columns.at(-1) ?? 0) + 1;
  if (!isCurrent(target, copied))
    return pasteOldColumns(target, selection, copied, columns);
  if (copied.cut && source === table) {
    const names = columnNames(target);
    const move = ([from, to]: [number, number]): Edit => {
      const [column = ""] = names.splice(from, 1);
      names.splice(to, 0, column);
      return { edit: "move_column", table, column, to };
    };
    return void send(
      target,
      moves(
        columns.map((name) => names.indexOf(name)),
        at,
      ).map(move),
    );
  }
  const removals = columns.map((column): Edit => ({
    edit: "delete_column",
    table: source,
    column,
  }));
  void send(target, [
    ...copyColumns(source, columns, table, at),
    ...(copied.cut ? removals : []),
  ]);
}

/** On the same column of as many rows, they bring back its cells. Anywhere else they are inserted. */
function pasteOldColumns(
  target: Target,
  selection: Selection,
  { text, version }: Copied,
  columns: string[],
): void {
  if (version.rows * columns.length > MOST_CELLS)
    return toast(
      "So long a column can be pasted only while the version that it was copied from is the current one.",
      "bad",
    );
  const { table, rows } = target.version;
  const names = columnNames(target);
  let left = selection.columns[0] ?? 0;
  const edits: Edit[] = [];
  if (
    version.rows !== rows ||
    columns.some((name, index) => names[left + index] !== name)
  ) {
    left = (selection.columns.at(-1) ?? 0) + 1;
    for (const [index, column] of columns.entries()) {
      const name = unusedName(column, names);
      names.splice(left + index, 0, name);
      edits.push({ edit: "insert_column", table, at: left + index, name });
    }
  }
  const values = fromTsv(`${text}\n`);
  void send(target, [
    ...edits,
    ...writeBlock(
      { table, columns: names, rows },
      range(0, values.length),
      left,
      values,
    ),
  ]);
}

function pasteValues(
  target: Target,
  selection: Selection,
  values: string[][],
): void {
  const [left = 0, top = 0] = [selection.columns[0], selection.spans[0]?.[0]];
  const only =
    values.length === 1 && values[0]?.length === 1 ? values[0][0] : undefined;
  if (only !== undefined && top < target.rows.total)
    return fill(target, selection, () => only);
  if (refuseIfTooMany(values.reduce((cells, line) => cells + line.length, 0)))
    return;
  const { table, rows } = target.version;
  const shape = { table, columns: columnNames(target), rows };
  sendAt(target, range(top, top + values.length), (found) =>
    writeBlock(shape, found, left, values),
  );
}
