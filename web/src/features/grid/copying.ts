import { showError } from "@/api";
import { useSession } from "@/state";
import { count, toast } from "@/ui";
import {
  copyCells,
  MOST_CELLS,
  refuseIfTooMany,
  writeClipboard,
} from "./clipboard";
import { copyColumns, copyRows, writeBlock } from "./edits";
import { range, rowCount, type Selection } from "./selection";
import {
  columnNames,
  fill,
  findPositions,
  listSelectedRows,
  send,
  sendAt,
  type Target,
} from "./target";
import { fromTsv, toTsv } from "./tsv";

export function hasCopied(): boolean {
  return useSession.getState().copied !== undefined;
}

export async function copy(
  target: Target,
  selection: Selection,
  data?: DataTransfer,
): Promise<boolean> {
  const { version, rowSource, rows } = target;
  const columns =
    selection.kind === "columns" ? columnNames(target, selection) : undefined;
  // A long column is copied within Reins only; other programs get its name.
  const byName =
    columns && rowCount(selection) * columns.length > MOST_CELLS
      ? toTsv([columns])
      : undefined;
  if (byName) void writeClipboard(byName, data).catch(showError);
  const text = byName ?? (await copyCells(rowSource, rows, selection, data));
  if (text === undefined) return false;
  const copied = {
    text,
    version,
    columns,
    positions:
      selection.kind === "rows"
        ? await findPositions(target, listSelectedRows(target, selection))
        : undefined,
  };
  useSession.setState({ copied });
  if (columns)
    toast(
      `Copied ${count(columns.length, "column")}. Paste to insert after the selected column.`,
      "neutral",
    );
  return true;
}

export function paste(
  target: Target,
  selection: Selection,
  text = useSession.getState().copied?.text ?? "",
): void {
  const { copied } = useSession.getState();
  const { table, rows } = target.version;
  const whole =
    copied?.text === text.replaceAll("\r\n", "\n") ? copied : undefined;
  if (whole?.columns) {
    const at = (selection.columns.at(-1) ?? 0) + 1;
    const edits = copyColumns(whole.version.table, whole.columns, table, at);
    return void send(target, edits);
  }
  // Positions hold only in the version that they were copied from.
  if (
    whole?.positions &&
    target.project.tables.some(({ id }) => id === whole.version.id)
  ) {
    const from = whole.positions;
    return sendAt(target, [selection.spans[0]?.[0] ?? 0], ([above = 0]) =>
      copyRows(whole.version.table, from, table, Math.min(rows, above + 1)),
    );
  }
  pasteValues(target, selection, fromTsv(text));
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
