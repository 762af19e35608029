// With glide.ts, gestures.ts and useAppearance.ts, all that knows Glide Data Grid. Its editor and clipboard are not used: the
// editor opens too late for fast typing, and pasting would need the browser's permission to read the clipboard.

import {
  DataEditor,
  emptyGridSelection,
  type DataEditorProps,
  type DataEditorRef,
  type GridSelection,
  type Rectangle,
} from "@glideapps/glide-data-grid";
import "@glideapps/glide-data-grid/dist/index.css";
import {
  useCallback,
  useImperativeHandle,
  useRef,
  useState,
  type ReactNode,
  type Ref,
} from "react";
import type { Rect } from "./drawing";
import { handleKeyDown, useClicks, type Gestures } from "./gestures";
import { fromGlide, toGlide } from "./glide";
import type { Cell, Selection } from "./selection";
import { useAppearance, useFontReady, type Content } from "./useAppearance";

export interface GridHandle {
  focus: () => void;
  select: (kind: Selection["kind"], cell: Cell) => void;
  /** In the window's coordinates. Row -1 is the header. */
  bounds: (cell: Cell) => Rect | undefined;
}

interface Props extends Content, Gestures {
  ref?: Ref<GridHandle>;
  /** Shown after the last column. */
  end?: ReactNode;
  onSelect: (selection: Selection | undefined) => void;
  onScroll?: () => void;
}

const SETTINGS: Partial<DataEditorProps> = {
  width: "100%",
  height: "100%",
  className: "absolute! inset-0",
  rowHeight: 28,
  smoothScrollX: true,
  smoothScrollY: true,
  maxColumnWidth: 1200,
  minColumnWidth: 56,
  keybindings: {
    activateCell: "Enter|F2",
    copy: false,
    cut: false,
    paste: false,
    delete: false,
  },
  editOnType: false,
  cellActivationBehavior: "double-click",
  rightElementProps: { fill: true, sticky: false },
};
const NEW_ROW = { hint: "New row", sticky: false, tint: false };
const SCROLLS = {
  cells: "both",
  rows: "vertical",
  columns: "horizontal",
} as const;

export function Grid({ ref, ...props }: Props): ReactNode {
  const { rows, layout, onScroll } = props;
  const editor = useRef<DataEditorRef>(null);
  const [selection, setSelection] = useState(emptyGridSelection);
  const look = useAppearance(props, Boolean(props.onMenu));
  const focus = (): void => editor.current?.focus();
  const clicks = useClicks(props, { selection, select, focus }, props);
  const fontReady = useFontReady();

  function select(next: GridSelection): void {
    setSelection(next);
    props.onSelect(fromGlide(next, rows.columns.length, rows.total));
  }

  useImperativeHandle(ref, () => ({
    focus,
    bounds: ([column, row]) => editor.current?.getBounds(column, row),
    select: (kind, cell) => {
      select(toGlide(kind, cell));
      editor.current?.scrollTo(cell[0], cell[1], SCROLLS[kind]);
    },
  }));

  const { onVisible } = rows;
  const onRegion = useCallback(
    ({ y, height }: Rectangle) => {
      onVisible(y, height);
      onScroll?.();
    },
    [onVisible, onScroll],
  );

  return (
    <div
      data-testid="grid"
      data-geometry={look.geometry}
      aria-busy={!rows.fresh}
      className="relative min-h-0 flex-1 overflow-hidden [&_canvas]:outline-none"
      {...clicks.outer}
    >
      {fontReady && (
        <DataEditor
          ref={editor}
          {...{ ...SETTINGS, ...look.props, ...clicks.inner }}
          gridSelection={selection}
          onGridSelectionChange={select}
          onVisibleRegionChanged={onRegion}
          onKeyDown={(event) =>
            handleKeyDown(event, editor.current, rows, props.onKey, select)
          }
          onColumnResize={({ title }, width) => layout.resize(title, width)}
          onColumnMoved={props.onMoveColumn}
          onRowMoved={props.onMoveRow}
          onRowAppended={props.onAddRow}
          trailingRowOptions={props.onAddRow && NEW_ROW}
          rightElement={props.end}
        />
      )}
    </div>
  );
}
