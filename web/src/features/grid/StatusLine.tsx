import type { ReactNode } from "react";
import type { ColumnInfo, Version } from "@/api";
import { count } from "@/ui";
import { describeKind } from "./kinds";
import { rowCount, type Selection } from "./selection";
import type { Rows } from "./useRows";

interface Props {
  version: Version;
  rows: Rows;
  selection?: Selection;
  /** Only some of the version's rows may be shown. */
  inView?: boolean;
}

/** The table's size, and the whole of the selected cell, which its column may be too narrow for. */
export function StatusLine({
  version,
  rows,
  selection,
  inView,
}: Props): ReactNode {
  const size = count(version.rows, "row");
  return (
    <div
      data-testid="status-line"
      className="flex h-7 shrink-0 items-center gap-3 border-t px-3 text-sm whitespace-nowrap text-muted tabular-nums"
    >
      <span className="max-w-48 truncate font-medium text-ink">
        {version.name}
      </span>
      <span>
        {inView
          ? `${rows.total.toLocaleString("en")} of ${size} in view`
          : size}{" "}
        × {count(version.columns.length, "column")}
      </span>
      <span className="min-w-0 grow truncate text-right">
        {rows.error ? (
          <span role="alert" className="text-bad">
            {rows.error.message}
          </span>
        ) : (
          selection && describeSelection(selection, rows)
        )}
      </span>
    </div>
  );
}

function formatColumnTitle({ name, label }: ColumnInfo): string {
  return label ? `${name} (${label})` : name;
}

function describeSelection(selection: Selection, rows: Rows): string {
  const [x, y] = selection.cell;
  const [column, row] = [rows.columns[x], rows.row(y)];
  const [width, height] = [selection.columns.length, rowCount(selection)];
  if (selection.kind === "rows") return `${count(height, "row")} selected`;
  if (selection.kind === "columns")
    return width === 1 && column
      ? `${formatColumnTitle(column)}: ${describeKind(column).name}`
      : `${count(width, "column")} selected`;
  if (width * height > 1)
    return `${count(height, "row")} × ${count(width, "column")} selected`;
  if (!column || !row) return "";
  const was = row.before?.has(x)
    ? ` (was ${row.before.get(x) ?? "blank"})`
    : "";
  const moved =
    row.movedFrom === undefined ? "" : ` (was in row ${row.movedFrom + 1})`;
  return `${formatColumnTitle(column)}: ${row.cells[x] ?? "blank"}${was}${moved}`;
}
