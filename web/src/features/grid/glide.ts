import {
  CompactSelection,
  emptyGridSelection,
  GridCellKind,
  type DrawCellCallback,
  type DrawHeaderCallback,
  type GridCell,
  type GridSelection,
  type Theme,
} from "@glideapps/glide-data-grid";
import { isNumber } from "@/api/columns";
import type { GridExtension } from "@/plugins";
import type { Palette } from "@/ui";
import { FONT } from "@/ui/canvas";
import {
  drawCorner,
  drawName,
  drawPlus,
  drawStrike,
  fitNumber,
  NAME_HEIGHT,
  PADDING,
  statusColors,
} from "./drawing";
import type { Column, Row, Status } from "./rowSource";
import { range, type Cell, type Selection } from "./selection";

// Translates between our rows, colours and selections and those of Glide Data Grid.

type RowAt = (index: number) => Row | undefined;

export function gridTheme(palette: Palette): Partial<Theme> {
  return {
    accentColor: palette.accent,
    accentFg: palette["on-accent"],
    accentLight: `${palette.accent}1c`,
    textDark: palette.ink,
    textMedium: palette.faint,
    textLight: palette.faint,
    textHeader: palette.ink,
    bgCell: palette.surface,
    bgCellMedium: palette.canvas,
    bgHeader: palette.surface,
    bgHeaderHasFocus: palette.canvas,
    bgHeaderHovered: palette.canvas,
    borderColor: palette.line,
    headerBottomBorderColor: palette["line-strong"],
    cellHorizontalPadding: PADDING,
    fontFamily: FONT,
    baseFontStyle: "13px",
    markerFontStyle: "11px",
  };
}

function statusOf(column: Column, row: Row): Status | undefined {
  const statuses = [column.status, row.status];
  return (["removed", "added"] as const).find((status) =>
    statuses.includes(status),
  );
}

/** One short line, in which line breaks and spaces at the ends can be seen. */
function toDisplayText(text: string): string {
  const start = text.slice(0, 400);
  const dots = (spaces: string): string => "·".repeat(spaces.length);
  return start
    .replace(/\r?\n/g, " ↵ ")
    .replace(/^[ \u00a0]+|[ \u00a0]+$/g, dots);
}

export function cellSource(
  columns: Column[],
  rowAt: RowAt,
  palette: Palette,
  ghost: GridExtension["ghost"],
  sizes: { width: number }[],
): (cell: Cell) => GridCell {
  return ([x, y]) => {
    const [column, row] = [columns[x], rowAt(y)];
    if (!column || !row)
      return {
        kind: GridCellKind.Loading,
        allowOverlay: false,
        skeletonWidth: 56,
      };
    const value = row.cells[x] ?? "";
    const suggested = value ? undefined : ghost?.(column.name, row.position);
    const changed = row.before?.has(x)
      ? { ink: palette.ink, fill: palette["warn-soft"] }
      : undefined;
    const colors = statusColors(statusOf(column, row), palette) ?? changed;
    const text = toDisplayText(suggested ?? value);
    const numeric = isNumber(column);
    const marked = colors && { bgCell: colors.fill, textDark: colors.ink };
    return {
      kind: GridCellKind.Text,
      allowOverlay: false,
      data: suggested ? `${suggested} (suggested)` : value,
      displayData: numeric ? fitNumber(text, sizes[x]?.width ?? 0) : text,
      contentAlign: numeric ? "right" : undefined,
      themeOverride: suggested
        ? { textDark: palette.faint, baseFontStyle: "italic 13px" }
        : marked,
    };
  };
}

export function cellPainter(
  columns: Column[],
  rowAt: RowAt,
  palette: Palette,
): DrawCellCallback {
  return ({ ctx, cell, rect, col, row: y }, drawContent) => {
    drawContent();
    const [column, row] = [columns[col], rowAt(y)];
    if (!column || !row?.status) return;
    ctx.save();
    if (col === 0 && row.status === "added") drawPlus(ctx, rect, palette.good);
    if (
      cell.kind === GridCellKind.Text &&
      statusOf(column, row) === "removed"
    ) {
      drawStrike(
        ctx,
        rect,
        cell.displayData,
        cell.contentAlign === "right",
        palette.bad,
      );
    } else if (row.before?.has(col)) {
      drawCorner(ctx, rect, palette.warn);
    } else if (col === 0 && row.movedFrom !== undefined) {
      drawCorner(ctx, rect, palette.accent);
    }
    ctx.restore();
  };
}

export function headerPainter(
  columns: Column[],
  palette: Palette,
  hasMenu: boolean,
  strip: GridExtension["header"],
): DrawHeaderCallback {
  return ({ ctx, columnIndex, rect, isSelected }) => {
    const column = columns[columnIndex];
    if (!column) return;
    ctx.save();
    drawName(ctx, rect, column, palette, {
      selected: isSelected,
      menu: hasMenu,
    });
    strip?.draw({
      context: ctx,
      column: column.name,
      palette,
      rect: {
        x: rect.x + PADDING,
        y: rect.y + NAME_HEIGHT,
        width: rect.width - 2 * PADDING,
        height: strip.height,
      },
    });
    ctx.restore();
  };
}

export function toGlide(kind: Selection["kind"], [x, y]: Cell): GridSelection {
  if (kind === "rows")
    return {
      ...emptyGridSelection,
      rows: CompactSelection.fromSingleSelection(y),
    };
  if (kind === "columns")
    return {
      ...emptyGridSelection,
      columns: CompactSelection.fromSingleSelection(x),
    };
  return {
    ...emptyGridSelection,
    current: {
      cell: [x, y],
      range: { x, y, width: 1, height: 1 },
      rangeStack: [],
    },
  };
}

export function fromGlide(
  { current, rows, columns }: GridSelection,
  width: number,
  height: number,
): Selection | undefined {
  if (columns.length)
    return {
      kind: "columns",
      columns: columns.toArray(),
      spans: [[0, height]],
      cell: [columns.first() ?? 0, 0],
    };
  if (rows.length)
    return {
      kind: "rows",
      columns: range(0, width),
      spans: [...rows.items],
      cell: [0, rows.first() ?? 0],
    };
  if (!current) return undefined;
  const { x, y, ...size } = current.range;
  return {
    kind: "cells",
    columns: range(Math.max(0, x), x + size.width),
    spans: [[y, y + size.height]],
    cell: current.cell,
  };
}
