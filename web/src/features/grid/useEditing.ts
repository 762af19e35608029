import {
  sendEdits,
  showError,
  useProject,
  type Edit,
  type ProjectState,
  type Version,
} from "@/api";
import { askName, count, toast } from "@/ui";
import { copyCells, MOST_CELLS, tooMany, writeClipboard } from "./clipboard";
import {
  copyColumns,
  copyRows,
  deleteRows,
  freshNames,
  writeBlock,
} from "./edits";
import { range, rowCount, rowsOf, type Selection } from "./selection";
import { fetchRows, type Sheet } from "./sheet";
import { fromTsv, toTsv } from "./tsv";
import type { Rows } from "./useRows";

/** Whole rows or columns that were copied. They are pasted as such while the clipboard holds `text`. */
let copied:
  | { text: string; version: Version; columns?: string[]; positions?: number[] }
  | undefined;

export interface Editing {
  send: (edits: Edit[]) => Promise<ProjectState | undefined>;
  insertRow: (at: number) => void;
  insertColumn: (at: number) => void;
  renameColumn: (index: number) => void;
  moveRow: (row: number, to: number) => void;
  moveColumn: (index: number, to: number) => void;
  deleteRows: (selection: Selection) => void;
  deleteColumns: (selection: Selection) => void;
  clear: (selection: Selection) => void;
  fillDown: (selection: Selection) => void;
  copy: (selection: Selection, data?: DataTransfer) => Promise<boolean>;
  /** With no text, pastes what was last copied in this tab. */
  paste: (selection: Selection, text?: string) => void;
}

export function hasCopied(): boolean {
  return copied !== undefined;
}

/** Turns what is done in the grid into edits of the table. */
export function useEditing(
  version: Version,
  sheet: Sheet,
  rows: Rows,
  inView: boolean,
): Editing {
  const project = useProject();
  const { table } = version;
  const names = rows.columns.map(({ name }) => name);
  const shape = { table, columns: names, rows: version.rows };
  const namesOf = ({ columns }: Selection): string[] =>
    columns.flatMap((index) => names[index] ?? []);
  const existing = (selection: Selection): number[] =>
    rowsOf(selection).filter((index) => index < rows.total);

  async function send(
    edits: Edit[] | Promise<Edit[]>,
  ): Promise<ProjectState | undefined> {
    try {
      const list = Array.isArray(edits) ? edits : await edits;
      return list.length ? await sendEdits(project, list) : undefined;
    } catch (error) {
      showError(error);
      return undefined;
    }
  }

  /** Rows past the end of a view become new rows at the end of the table. */
  async function positions(indexes: number[]): Promise<number[]> {
    if (!inView) return indexes;
    const found = await fetchRows(
      sheet,
      indexes.filter((index) => index < rows.total),
    );
    return [
      ...found.map(({ position }) => position),
      ...range(version.rows, version.rows + indexes.length - found.length),
    ];
  }

  function fill(
    selection: Selection,
    indexes: () => number[],
    value: (column: number) => string,
  ): void {
    if (tooMany(rowCount(selection) * selection.columns.length)) return;
    const sets = (row: number): Edit[] =>
      selection.columns.map((index) => ({
        edit: "set",
        table,
        row,
        column: names[index] ?? "",
        value: value(index),
      }));
    void send(positions(indexes()).then((found) => found.flatMap(sets)));
  }

  async function copy(
    selection: Selection,
    data?: DataTransfer,
  ): Promise<boolean> {
    const columns =
      selection.kind === "columns" ? namesOf(selection) : undefined;
    // A long column is copied within Reins only; other programs get its name.
    const byName =
      columns && rowCount(selection) * columns.length > MOST_CELLS
        ? toTsv([columns])
        : undefined;
    if (byName) void writeClipboard(byName, data).catch(showError);
    const text = byName ?? (await copyCells(sheet, rows, selection, data));
    if (text === undefined) return false;
    copied = {
      text,
      version,
      columns,
      positions:
        selection.kind === "rows"
          ? await positions(existing(selection))
          : undefined,
    };
    if (columns)
      toast(
        `Copied ${count(columns.length, "column")}. Paste to insert after the selected column.`,
        "neutral",
      );
    return true;
  }

  function paste(selection: Selection, text = copied?.text ?? ""): void {
    const whole =
      copied?.text === text.replaceAll("\r\n", "\n") ? copied : undefined;
    const [left = 0, top = 0] = [selection.columns[0], selection.spans[0]?.[0]];
    if (whole?.columns)
      return void send(
        copyColumns(
          whole.version.table,
          whole.columns,
          table,
          (selection.columns.at(-1) ?? 0) + 1,
        ),
      );
    // Positions hold only in the version that they were copied from.
    if (
      whole?.positions &&
      project.tables.some(({ id }) => id === whole.version.id)
    ) {
      const from = whole.positions;
      const below = ([position = 0]: number[]): number =>
        Math.min(version.rows, position + 1);
      return void send(
        positions([top]).then((found) =>
          copyRows(whole.version.table, from, table, below(found)),
        ),
      );
    }
    const values = fromTsv(text);
    const only =
      values.length === 1 && values[0]?.length === 1 ? values[0][0] : undefined;
    if (only !== undefined && top < rows.total)
      return fill(
        selection,
        () => existing(selection),
        () => only,
      );
    if (tooMany(values.reduce((cells, line) => cells + line.length, 0))) return;
    void send(
      positions(range(top, top + values.length)).then((found) =>
        writeBlock(shape, found, left, values),
      ),
    );
  }

  async function fillDown(selection: Selection): Promise<void> {
    const top = selection.spans[0]?.[0] ?? 0;
    const source = rowCount(selection) > 1 ? top : top - 1;
    if (source < 0) return;
    const [row] = await fetchRows(sheet, [source]);
    fill(
      selection,
      () => existing(selection).filter((index) => index !== source),
      (column) => row?.cells[column] ?? "",
    );
  }

  return {
    send,
    copy,
    paste,
    fillDown: (selection) => void fillDown(selection).catch(showError),
    clear: (selection) =>
      fill(
        selection,
        () => existing(selection),
        () => "",
      ),
    insertRow: (at) =>
      send(
        positions([at]).then(([position = at]) => [
          { edit: "insert_row", table, at: position },
        ]),
      ),
    moveRow: (row, to) =>
      send([
        { edit: "move_row", table, row, to: Math.min(to, version.rows - 1) },
      ]),
    moveColumn: (index, to) =>
      send([{ edit: "move_column", table, column: names[index] ?? "", to }]),
    deleteColumns: (selection) =>
      send(
        namesOf(selection).map((column) => ({
          edit: "delete_column",
          table,
          column,
        })),
      ),
    deleteRows(selection) {
      if (!tooMany(rowCount(selection)))
        void send(
          positions(existing(selection)).then((found) =>
            deleteRows(table, found),
          ),
        );
    },
    insertColumn: (at) =>
      askName({
        title: "New column",
        action: "Add",
        initial: freshNames(names, 1)[0],
        onName: (name) => send([{ edit: "insert_column", table, at, name }]),
      }),
    renameColumn(index) {
      const column = names[index] ?? "";
      const onName = (name: string): unknown =>
        name !== column &&
        send([{ edit: "rename_column", table, column, name }]);
      askName({
        title: `Rename ${column}`,
        action: "Rename",
        initial: column,
        onName,
      });
    },
  };
}
