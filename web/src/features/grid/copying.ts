import { showError } from "@/api";
import { useSession } from "@/state";
import { count, toast } from "@/ui";
import { copyCells, MOST_CELLS, writeClipboard } from "./clipboard";
import { rowCount, type Selection } from "./selection";
import {
  columnNames,
  fill,
  findPositions,
  listSelectedRows,
  type Target,
} from "./target";
import { toTsv } from "./tsv";

export function hasCopied(): boolean {
  return useSession.getState().copied !== undefined;
}

export async function copy(
  target: Target,
  selection: Selection,
  data?: DataTransfer,
): Promise<boolean> {
  const { version, rowSource, rows, inView } = target;
  // A view shows only some of a column's cells, and those are what is copied.
  const columns =
    selection.kind === "columns" && !inView
      ? columnNames(target, selection)
      : undefined;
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

/** Cells are cleared at once. Whole rows and columns stay until they are pasted. */
export async function cut(
  target: Target,
  selection: Selection,
  data?: DataTransfer,
): Promise<void> {
  if (!(await copy(target, selection, data))) return;
  const { copied } = useSession.getState();
  if (!copied?.columns && !copied?.positions)
    return fill(target, selection, () => "");
  useSession.setState({ copied: { ...copied, cut: true } });
  toast(
    `Paste to move what you cut to after the selected ${copied.columns ? "column" : "row"}.`,
    "neutral",
  );
}
