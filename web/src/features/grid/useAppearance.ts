import type { DataEditorProps } from "@glideapps/glide-data-grid";
import { useEffect, useMemo, useState } from "react";
import type { GridExtension } from "@/plugins";
import { usePalette } from "@/ui";
import { FONT } from "@/ui/canvas";
import type { ColumnLayout } from "./columnLayout";
import { fitWidth, NAME_HEIGHT } from "./drawing";
import { cellPainter, cellSource, gridTheme, headerPainter } from "./glide";
import { range } from "./selection";
import type { Rows } from "./useRows";

export interface Content extends Pick<GridExtension, "header" | "ghost"> {
  rows: Rows;
  layout: ColumnLayout;
}

interface Appearance {
  props: DataEditorProps;
  /** A canvas has no elements to point at, so browser tests are told where the cells are. */
  geometry: string;
}

/** What Glide needs to size and draw the rows. */
export function useAppearance(
  { rows, layout, header, ghost }: Content,
  hasMenu: boolean,
): Appearance {
  const palette = usePalette();
  const columns = useSizedColumns(rows, layout);
  const getCellContent = useMemo(
    () => cellSource(rows.columns, rows.row, palette, ghost, columns),
    [rows.columns, rows.row, palette, ghost, columns],
  );
  const drawCell = useMemo(
    () => cellPainter(rows.columns, rows.row, palette),
    [rows.columns, rows.row, palette],
  );
  // Glide does not notice a new painter of headers, but it draws everything again for a new theme.
  const { theme, drawHeader } = useMemo(
    () => ({
      theme: gridTheme(palette),
      drawHeader: headerPainter(rows.columns, palette, hasMenu, header),
    }),
    [rows.columns, palette, hasMenu, header],
  );
  const headerHeight = NAME_HEIGHT + (header?.height ?? 0);
  const marker = 28 + 7 * Math.max(2, String(rows.total).length);
  return {
    props: {
      theme,
      columns,
      rows: rows.total,
      getCellContent,
      drawCell,
      drawHeader,
      headerHeight,
      rowMarkers: { kind: "clickable-number", width: marker },
      freezeColumns: Math.min(layout.frozen, columns.length),
    },
    geometry: JSON.stringify({
      header: headerHeight,
      marker,
      columns: columns.slice(0, 40).map(({ title, width }) => [title, width]),
    }),
  };
}

/** A column is fitted once, to the first rows that arrive, so that it does not move while scrolling. */
function useSizedColumns(
  { columns, row }: Rows,
  { widths }: ColumnLayout,
): { id: string; title: string; width: number }[] {
  const [fitted] = useState(() => new Map<string, number>());
  const sample = range(0, 100).flatMap((index) => row(index) ?? []);
  columns.forEach(({ name, label }, index) => {
    if (sample.length && !fitted.has(name))
      fitted.set(
        name,
        fitWidth(
          { name, label },
          sample.map(({ cells }) => cells[index]),
        ),
      );
  });
  const known = fitted.size;
  return useMemo(
    () =>
      columns.map(({ name, label }, index) => ({
        id: `${index}`,
        title: name,
        width:
          widths.get(name) ??
          ((known && fitted.get(name)) || fitWidth({ name, label }, [])),
      })),
    [columns, widths, fitted, known],
  );
}

/** A canvas does not draw itself again when its font arrives. */
export function useFontReady(): boolean {
  const [ready, setReady] = useState(() =>
    document.fonts.check(`13px ${FONT}`, "a1"),
  );
  useEffect(() => {
    void document.fonts
      .load(`13px ${FONT}`, "a1")
      .finally(() => setReady(true));
  }, []);
  return ready;
}
