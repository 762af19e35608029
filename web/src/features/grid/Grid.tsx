// With glide.ts, all that knows Glide Data Grid. Its editor and clipboard are not used: the editor opens
// too late for fast typing, and pasting would need the browser's permission to read the clipboard.
import {
  DataEditor,
  emptyGridSelection,
  type DataEditorRef,
  type GridSelection,
  type Rectangle,
} from "@glideapps/glide-data-grid";
import "@glideapps/glide-data-grid/dist/index.css";
import {
  useCallback,
  useEffect,
  useImperativeHandle,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
  type Ref,
} from "react";
import type { GridExtension } from "@/shell";
import { usePalette } from "@/ui";
import type { ColumnLayout } from "./columnLayout";
import { fitWidth, FONT, NAME_HEIGHT, type Rect } from "./drawing";
import {
  cellPainter,
  cellSource,
  fromGlide,
  gridTheme,
  headerPainter,
  toGlide,
} from "./glide";
import { range, type Cell, type Selection } from "./selection";
import type { Rows } from "./useRows";

export interface GridHandle {
  focus: () => void;
  select: (kind: Selection["kind"], cell: Cell) => void;
  /** In the window's coordinates. Row -1 is the header. */
  bounds: (cell: Cell) => Rect | undefined;
}

interface Props {
  ref?: Ref<GridHandle>;
  rows: Rows;
  layout: ColumnLayout;
  header?: GridExtension["header"];
  ghost?: GridExtension["ghost"];
  /** Shown after the last column. */
  end?: ReactNode;
  onSelect: (selection: Selection | undefined) => void;
  onScroll?: () => void;
  /** Returns true if it used the key. */
  onKey?: (event: KeyboardEvent) => boolean;
  onActivate?: (cell: Cell) => void;
  onMenu?: (at: { x: number; y: number }) => void;
  onMoveRow?: (from: number, to: number) => void;
  onMoveColumn?: (from: number, to: number) => void;
  onAddRow?: () => void;
}

const KEYS = {
  activateCell: "Enter|F2",
  copy: false,
  cut: false,
  paste: false,
  delete: false,
};
const NEW_ROW = { hint: "New row", sticky: false, tint: false };
const END = { fill: true, sticky: false };

export function Grid({
  ref,
  rows,
  layout,
  header,
  ghost,
  end,
  ...on
}: Props): ReactNode {
  const editor = useRef<DataEditorRef>(null);
  const lastHeader = useRef<number>(undefined);
  const palette = usePalette();
  const theme = useMemo(() => gridTheme(palette), [palette]);
  const columns = useSizedColumns(rows, layout);
  const [selection, setSelection] = useState(emptyGridSelection);
  const getCell = useMemo(
    () => cellSource(rows.columns, rows.row, palette, ghost, columns),
    [rows.columns, rows.row, palette, ghost, columns],
  );
  const drawCell = useMemo(
    () => cellPainter(rows.columns, rows.row, palette),
    [rows.columns, rows.row, palette],
  );
  const hasMenu = Boolean(on.onMenu);
  const drawHeader = useMemo(
    () => headerPainter(rows.columns, palette, hasMenu, header),
    [rows.columns, palette, hasMenu, header],
  );
  const fontReady = useFontReady();

  function select(next: GridSelection): void {
    setSelection(next);
    on.onSelect(fromGlide(next, rows.columns.length, rows.total));
  }

  function openColumnMenu(column: number, bounds: Rectangle): void {
    if (column < 0) return;
    if (!selection.columns.hasIndex(column))
      select(toGlide("columns", [column, 0]));
    on.onMenu?.({ x: bounds.x, y: bounds.y + NAME_HEIGHT });
  }

  useImperativeHandle(ref, () => ({
    focus: () => editor.current?.focus(),
    bounds: ([column, row]) => editor.current?.getBounds(column, row),
    select: (kind, cell) => {
      select(toGlide(kind, cell));
      editor.current?.scrollTo(
        cell[0],
        cell[1],
        ({ cells: "both", rows: "vertical", columns: "horizontal" } as const)[
          kind
        ],
      );
    },
  }));

  const { onVisible } = rows;
  const { onScroll } = on;
  const onRegion = useCallback(
    ({ y, height }: Rectangle) => {
      onVisible(y, height);
      onScroll?.();
    },
    [onVisible, onScroll],
  );

  const sizes = {
    header: NAME_HEIGHT + (header?.height ?? 0),
    marker: 28 + 7 * Math.max(2, String(rows.total).length),
  };
  // A canvas has no elements to point at, so browser tests are told where the cells are.
  const geometry = JSON.stringify({
    ...sizes,
    columns: columns.slice(0, 40).map(({ title, width }) => [title, width]),
  });
  return (
    <div
      data-testid="grid"
      data-geometry={geometry}
      aria-busy={!rows.fresh}
      onContextMenuCapture={(event) => {
        // The menu key also fires this event, which Glide would take for a click in the middle of the grid.
        if (event.button === 2 || event.ctrlKey) return;
        event.preventDefault();
        event.stopPropagation();
      }}
      className="relative min-h-0 flex-1 overflow-hidden [&_canvas]:outline-none"
    >
      {fontReady && (
        <DataEditor
          ref={editor}
          width="100%"
          height="100%"
          className="absolute! inset-0"
          theme={theme}
          columns={columns}
          rows={rows.total}
          getCellContent={getCell}
          drawCell={drawCell}
          drawHeader={drawHeader}
          rowHeight={28}
          headerHeight={sizes.header}
          rowMarkers={{ kind: "clickable-number", width: sizes.marker }}
          freezeColumns={Math.min(layout.frozen, columns.length)}
          smoothScrollX
          smoothScrollY
          maxColumnWidth={1200}
          minColumnWidth={56}
          keybindings={KEYS}
          editOnType={false}
          cellActivationBehavior="double-click"
          gridSelection={selection}
          onGridSelectionChange={select}
          onVisibleRegionChanged={onRegion}
          onColumnResize={({ title }, width) => layout.resize(title, width)}
          onColumnMoved={on.onMoveColumn}
          onRowMoved={on.onMoveRow}
          onRowAppended={on.onAddRow}
          trailingRowOptions={on.onAddRow && NEW_ROW}
          rightElement={end}
          rightElementProps={END}
          onCellActivated={(cell, { inputType }) => {
            // After a click, Glide takes the focus in the next frame.
            if (inputType === "pointer")
              requestAnimationFrame(() => on.onActivate?.(cell));
            else on.onActivate?.(cell);
          }}
          onKeyDown={({ rawEvent, cancel }) => {
            // Glide scrolls only if the cursor moves, so it would stay out of sight in a corner where it already is.
            const corner =
              (rawEvent?.ctrlKey || rawEvent?.metaKey) &&
              { Home: [0, 0], End: [columns.length - 1, rows.total - 1] }[
                rawEvent.key
              ];
            if (corner)
              editor.current?.scrollTo(corner[0] ?? 0, corner[1] ?? 0);
            if (!rawEvent || !on.onKey?.(rawEvent)) return;
            cancel();
            rawEvent.preventDefault();
            rawEvent.stopPropagation();
          }}
          onHeaderClicked={(
            index,
            { localEventX, localEventY, bounds, isDoubleClick, isEdge },
          ) => {
            const column = rows.columns[index];
            if (!column || isEdge) return;
            if (localEventY > NAME_HEIGHT) header?.onClick?.(column.name);
            else if (localEventX > bounds.width - 26)
              openColumnMenu(index, bounds);
            // Glide calls any two quick clicks a double click, wherever they were.
            else if (isDoubleClick && lastHeader.current === index)
              on.onActivate?.([index, -1]);
            lastHeader.current = index;
          }}
          onCellClicked={() => (lastHeader.current = undefined)}
          onHeaderContextMenu={(index, event) => {
            event.preventDefault();
            openColumnMenu(index, event.bounds);
          }}
          onCellContextMenu={(
            [column, row],
            { preventDefault, bounds, localEventX, localEventY },
          ) => {
            preventDefault();
            if (row >= rows.total) return;
            // Glide selects the clicked cell after this call, also when it was a row's number.
            if (column < 0 && !selection.rows.hasIndex(row))
              queueMicrotask(() => select(toGlide("rows", [0, row])));
            on.onMenu?.({
              x: bounds.x + localEventX,
              y: bounds.y + localEventY,
            });
          }}
        />
      )}
    </div>
  );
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
function useFontReady(): boolean {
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
