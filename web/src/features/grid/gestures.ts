// Turns Glide's keys and clicks into what they mean in Reins.

import type {
  DataEditorProps,
  DataEditorRef,
  GridKeyEventArgs,
  GridSelection,
  Rectangle,
} from "@glideapps/glide-data-grid";
import { useRef, type DOMAttributes, type KeyboardEvent } from "react";
import { NAME_HEIGHT } from "./drawing";
import { toGlide } from "./glide";
import type { Cell } from "./selection";
import type { Content } from "./useAppearance";
import type { Rows } from "./useRows";

export interface Point {
  x: number;
  y: number;
}

export interface Gestures {
  /** Returns true if it used the key. */
  onKey?: (event: KeyboardEvent) => boolean;
  onActivate?: (cell: Cell) => void;
  onMenu?: (at: Point) => void;
  onMoveRow?: (from: number, to: number) => void;
  onMoveColumn?: (from: number, to: number) => void;
  onAddRow?: () => void;
}

/** How much of a header's right end opens its menu. */
const MENU_WIDTH = 26;

export function handleKeyDown(
  { rawEvent, cancel }: GridKeyEventArgs,
  editor: DataEditorRef | null,
  { columns, total }: Rows,
  onKey: Gestures["onKey"],
  select: (next: GridSelection) => void,
): void {
  if (!rawEvent) return;
  // Glide would end on the line that adds a row, and would not scroll to a corner where the cursor already is.
  const corners: Partial<Record<string, Cell>> = {
    Home: [0, 0],
    End: [columns.length - 1, Math.max(0, total - 1)],
  };
  const corner =
    (rawEvent.ctrlKey || rawEvent.metaKey) &&
    !rawEvent.shiftKey &&
    corners[rawEvent.key];
  if (corner) {
    select(toGlide("cells", corner));
    editor?.scrollTo(...corner);
  } else if (!onKey?.(rawEvent)) return;
  cancel();
  rawEvent.preventDefault();
  rawEvent.stopPropagation();
}

interface Selecting {
  selection: GridSelection;
  select: (next: GridSelection) => void;
  focus: () => void;
}

interface Clicks {
  /** For the element around the grid. */
  outer: DOMAttributes<HTMLElement>;
  inner: Partial<DataEditorProps>;
}

export function useClicks(
  { rows, header }: Content,
  selecting: Selecting,
  { onActivate, onMenu }: Gestures,
): Clicks {
  // Glide tells a double click by when it handles the clicks, so it misses one if the page is busy.
  const clicked = useRef<Cell>(undefined);
  // After a click, Glide takes the focus in the next frame.
  const activate = (cell: Cell | undefined): unknown =>
    cell && requestAnimationFrame(() => onActivate?.(cell));
  // Glide lets go of a selected row or column that is clicked again, so a paste would find no place.
  const keepSelected = (
    kind: "rows" | "columns",
    cell: Cell,
    { ctrlKey, metaKey }: { ctrlKey: boolean; metaKey: boolean },
  ): unknown =>
    ctrlKey ||
    metaKey ||
    selecting.selection[kind].length ||
    selecting.select(toGlide(kind, cell));
  return {
    outer: {
      onPointerDownCapture: () => (clicked.current = undefined),
      onDoubleClick: () => activate(clicked.current),
      onContextMenuCapture: (event) => {
        // The menu key also fires this event, which Glide would take for a click in the middle of the grid.
        if (event.button === 2 || event.ctrlKey) return;
        event.preventDefault();
        event.stopPropagation();
      },
    },
    inner: {
      ...contextMenus(rows, selecting, onMenu),
      onCellActivated: (cell, event) => {
        if (event.inputType !== "pointer") onActivate?.(cell);
        else if (event.pointerType === "touch") activate(cell);
      },
      onCellClicked: ([column, row], event) => {
        // Glide takes the focus only when the selection changes.
        selecting.focus();
        if (row >= rows.total) return;
        if (column < 0) keepSelected("rows", [0, row], event);
        else clicked.current = [column, row];
      },
      onHeaderClicked: (index, event) => {
        const { localEventX, localEventY, bounds, isEdge } = event;
        const column = rows.columns[index];
        if (!column || isEdge) return;
        if (localEventY > NAME_HEIGHT) header?.onClick?.(column.name);
        else if (localEventX > bounds.width - MENU_WIDTH)
          openColumnMenu(index, bounds, selecting, onMenu);
        else {
          selecting.focus();
          keepSelected("columns", [index, 0], event);
          clicked.current = [index, -1];
        }
      },
    },
  };
}

function openColumnMenu(
  column: number,
  bounds: Rectangle,
  { selection, select }: Selecting,
  onMenu: Gestures["onMenu"],
): void {
  if (column < 0) return;
  if (!selection.columns.hasIndex(column))
    select(toGlide("columns", [column, 0]));
  onMenu?.({ x: bounds.x, y: bounds.y + NAME_HEIGHT });
}

function contextMenus(
  rows: Rows,
  selecting: Selecting,
  onMenu: Gestures["onMenu"],
): Partial<DataEditorProps> {
  return {
    onHeaderContextMenu: (index, event) => {
      event.preventDefault();
      openColumnMenu(index, event.bounds, selecting, onMenu);
    },
    onCellContextMenu: (
      [column, row],
      { preventDefault, bounds, localEventX, localEventY },
    ) => {
      preventDefault();
      if (row >= rows.total) return;
      // Glide selects the clicked cell after this call, also when it was a row's number.
      if (column < 0 && !selecting.selection.rows.hasIndex(row))
        queueMicrotask(() => selecting.select(toGlide("rows", [0, row])));
      onMenu?.({ x: bounds.x + localEventX, y: bounds.y + localEventY });
    },
  };
}
