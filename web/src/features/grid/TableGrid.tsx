import { Plus } from "lucide-react";
import { useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { useScreen, type TableProps } from "@/state";
import { IconButton, PointMenu } from "@/ui";
import { useClipboardEvents, type Handlers } from "./clipboard";
import { useColumnLayout } from "./columnLayout";
import { NAME_HEIGHT } from "./drawing";
import type { Gestures, Point } from "./gestures";
import { Grid, type GridHandle } from "./Grid";
import { GridMenu } from "./GridMenu";
import { editByKey, opensMenu, refuseEditing, refuseTyping } from "./keys";
import type { Selection } from "./selection";
import { StatusLine } from "./StatusLine";
import type { Editing } from "./useEditing";
import { useOpenCell } from "./useOpenCell";
import { useTable, type Table } from "./useTable";

/** A version as a spreadsheet, which can be edited if it is the current one. */
export function TableGrid({ version, current }: TableProps): ReactNode {
  const table = useTable({ version, current });
  const { rows, inView, editing, header, ghost } = table;
  const layout = useColumnLayout(version.table);
  const area = useRef<HTMLDivElement>(null);
  const grid = useRef<GridHandle>(null);
  const [selection, setSelection] = useState<Selection>();
  const [menu, setMenu] = useState<Point>();
  const { open, follow, endRecord, editor } = useOpenCell({ ...table, grid });
  useClipboardEvents(
    area,
    selection ? makeClipboardHandlers(selection, editing, current) : {},
  );

  function select(next: Selection | undefined): void {
    setSelection(next);
    endRecord(next?.cell);
    const column = next && next.kind !== "rows" && rows.columns[next.cell[0]];
    if (column) useScreen.setState({ column: column.name });
  }

  function onKey(event: KeyboardEvent): boolean {
    if (!selection) return false;
    if (!opensMenu(event))
      return current
        ? editByKey(event, selection, editing, open)
        : refuseTyping(event);
    setMenu(menuPoint(grid.current, selection));
    return true;
  }

  return (
    <div ref={area} className="flex min-w-0 flex-1 flex-col">
      <Grid
        ref={grid}
        {...{ rows, layout, header, ghost }}
        onSelect={select}
        onScroll={follow}
        onKey={onKey}
        onMenu={setMenu}
        {...(current && { onActivate: open, ...makeReshapeGestures(table) })}
      />
      <StatusLine {...{ version, rows, selection, inView }} />
      {editor}
      {menu && selection && (
        <PointMenu
          label="Selection"
          at={menu}
          onClose={() => setMenu(undefined)}
          onClosed={() => grid.current?.focus()}
        >
          <GridMenu
            {...{ version, current, selection, editing, layout, inView }}
          />
        </PointMenu>
      )}
    </div>
  );
}

function makeClipboardHandlers(
  selection: Selection,
  editing: Editing,
  current: boolean,
): Handlers {
  return {
    copy: (data) => editing.copy(selection, data),
    cut: current ? (data) => editing.cut(selection, data) : refuseEditing,
    paste: current
      ? (data) => editing.paste(selection, data.getData("text/plain"))
      : refuseEditing,
  };
}

function menuPoint(
  grid: GridHandle | null,
  { kind, cell }: Selection,
): Point | undefined {
  const whole = kind === "columns";
  const rect = grid?.bounds(whole ? [cell[0], -1] : cell);
  return rect && { x: rect.x, y: rect.y + (whole ? NAME_HEIGHT : rect.height) };
}

/** Adding and dragging rows and columns. A view has an order of its own, so its rows stay put. */
function makeReshapeGestures({
  version: { table },
  editing,
  rows,
  inView,
  showPending,
}: Table): Gestures & { end: ReactNode } {
  // The cursor moves only once the row is shown, and until then keys would overwrite its old cell.
  const addRow = (): void =>
    flushSync(() =>
      showPending(
        { position: rows.total, column: "", value: "" },
        editing.send([{ edit: "insert_row", table, at: rows.total }]),
      ),
    );
  return {
    onMoveColumn: editing.moveColumn,
    onMoveRow: inView ? undefined : editing.moveRow,
    onAddRow: inView ? undefined : addRow,
    end: (
      <div className="p-1">
        <IconButton
          icon={Plus}
          size="sm"
          label="Add a column"
          onClick={() => editing.insertColumn(rows.columns.length)}
        />
      </div>
    ),
  };
}
