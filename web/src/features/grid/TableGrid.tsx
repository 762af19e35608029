import { Plus } from "lucide-react";
import {
  useCallback,
  useEffect,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
} from "react";
import { flushSync } from "react-dom";
import { useProject } from "@/api";
import { useScreen, type GridExtension, type TableProps } from "@/shell";
import { useGridExtensions } from "@/shell/plugins";
import { IconButton, PointMenu } from "@/ui";
import { CellEditor, type Move } from "./CellEditor";
import { useClipboardEvents } from "./clipboard";
import { useColumnLayout } from "./columnLayout";
import { NAME_HEIGHT, type Rect } from "./drawing";
import { writeBlock } from "./edits";
import { Grid, type GridHandle } from "./Grid";
import { GridMenu } from "./GridMenu";
import { refuseTyping, typed } from "./keys";
import { range, type Cell, type Selection } from "./selection";
import { versionSheet, type Row } from "./sheet";
import { StatusLine } from "./StatusLine";
import { useEditing, type Editing } from "./useEditing";
import { useRows } from "./useRows";
import { useTyped } from "./useTyped";
import { useView } from "./view";

interface OpenCell {
  cell: Cell;
  initial: string;
  rect: Rect;
  column: string;
  row?: Row;
  /** Writes to the table as it was when the editor opened, so that a change from elsewhere makes it stale. */
  send: Editing["send"];
}

/** A version as a spreadsheet, which can be edited if it is the current one. */
export function TableGrid({ version, current }: TableProps): ReactNode {
  const project = useProject().id;
  const extensions = useGridExtensions({ version, current });
  const { view, header, ghost } = merge(extensions);
  const inView = view !== undefined;
  const sheet = useMemo(
    () => versionSheet(project, version, view),
    [project, version, view],
  );
  const [rows, showTyped] = useTyped(
    useRows(sheet, { columns: version.columns, total: version.rows }),
    inView,
  );
  const editing = useEditing(version, sheet, rows, inView);
  const layout = useColumnLayout(version.table);
  const area = useRef<HTMLDivElement>(null);
  const grid = useRef<GridHandle>(null);
  const [selection, setSelection] = useState<Selection>();
  const [menu, setMenu] = useState<{ x: number; y: number }>();
  const [open, setOpen] = useState<OpenCell>();

  useEffect(() => {
    useView.setState(view ? { id: view, rows: rows.total } : undefined, true);
    return () => useView.setState(undefined, true);
  }, [view, rows.total]);

  useClipboardEvents(
    area,
    !selection
      ? {}
      : {
          copy: (data) => editing.copy(selection, data),
          cut: async (data) =>
            (await editing.copy(selection, data)) &&
            current &&
            selection.kind === "cells" &&
            editing.clear(selection),
          paste: (data) =>
            current && editing.paste(selection, data.getData("text/plain")),
        },
  );

  function select(next: Selection | undefined): void {
    setSelection(next);
    const column =
      next && next.kind !== "rows"
        ? rows.columns[next.cell[0]]?.name
        : undefined;
    if (column !== undefined) useScreen.setState({ column });
  }

  // Opening and closing are synchronous, so that the very next key finds its place.
  function openCell(cell: Cell, text?: string): void {
    const [x, y] = cell;
    if (y < 0) return editing.renameColumn(x);
    const [rect, row, column] = [
      grid.current?.bounds(cell),
      rows.row(y),
      rows.columns[x],
    ];
    if (!rect || !column || (!row && y < rows.total))
      return grid.current?.select("cells", cell);
    flushSync(() =>
      setOpen({
        cell,
        rect,
        row,
        send: editing.send,
        column: column.name,
        initial: text ?? row?.cells[x] ?? "",
      }),
    );
  }

  function closeCell(
    { cell: [x, y], column, row, send }: OpenCell,
    value: string | undefined,
    move?: Move,
  ): void {
    const height = inView ? version.rows : rows.total;
    const position = row?.position ?? height;
    const changed = value !== undefined && value !== (row?.cells[x] ?? "");
    flushSync(() => {
      setOpen(undefined);
      if (changed) {
        if (row && !row.cells[x]) useScreen.setState({ filled: column });
        const shape = { table: version.table, columns: [column], rows: height };
        showTyped(
          { position, column, value },
          send(writeBlock(shape, [position], 0, [[value]])),
        );
      }
    });
    if (!move) return;
    const next: Cell = [
      clamp(x + move[0], rows.columns.length - 1),
      clamp(y + move[1], rows.total + Number(changed && !row)),
    ];
    flushSync(() => grid.current?.select("cells", next));
    grid.current?.focus();
  }

  function onKey(event: KeyboardEvent): boolean {
    if (!selection) return false;
    if (
      event.key === "ContextMenu" ||
      (event.key === "F10" && event.shiftKey)
    ) {
      const whole = selection.kind === "columns";
      const rect = grid.current?.bounds(
        whole ? [selection.cell[0], -1] : selection.cell,
      );
      setMenu(
        rect && { x: rect.x, y: rect.y + (whole ? NAME_HEIGHT : rect.height) },
      );
      return true;
    }
    if (!current) return refuseTyping(event);
    const text = typed(event);
    if (text !== undefined && selection.kind === "cells")
      openCell(selection.cell, text);
    else if (event.key === "Delete" || event.key === "Backspace")
      editing.clear(selection);
    else if (event.key === "d" && (event.ctrlKey || event.metaKey))
      editing.fillDown(selection);
    else return false;
    return true;
  }

  const onScroll = useCallback(() => {
    setOpen(
      (cell) =>
        cell && { ...cell, rect: grid.current?.bounds(cell.cell) ?? cell.rect },
    );
  }, []);

  const editable = current && {
    onActivate: openCell,
    onMoveColumn: editing.moveColumn,
    onMoveRow: inView ? undefined : editing.moveRow,
    onAddRow: inView ? undefined : () => editing.insertRow(rows.total),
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
  return (
    <div ref={area} className="flex min-w-0 flex-1 flex-col">
      <Grid
        ref={grid}
        rows={rows}
        layout={layout}
        header={header}
        ghost={ghost}
        onSelect={select}
        onScroll={onScroll}
        onKey={onKey}
        onMenu={setMenu}
        {...editable}
      />
      <StatusLine
        version={version}
        rows={rows}
        selection={selection}
        inView={inView}
      />
      {open && (
        <CellEditor
          key={open.cell.join()}
          version={version}
          column={open.column}
          initial={open.initial}
          stored={open.row?.cells[open.cell[0]] ?? ""}
          empty={range(open.cell[1] - 100, open.cell[1] + 100).every(
            (y) => !rows.row(y)?.cells[open.cell[0]],
          )}
          rect={open.rect}
          onClose={(value, move) => closeCell(open, value, move)}
        />
      )}
      {menu && selection && (
        <PointMenu
          label="Selection"
          at={menu}
          onClose={() => setMenu(undefined)}
          onClosed={() => grid.current?.focus()}
        >
          <GridMenu
            version={version}
            current={current}
            selection={selection}
            editing={editing}
            layout={layout}
            inView={inView}
          />
        </PointMenu>
      )}
    </div>
  );
}

function merge(extensions: GridExtension[]): GridExtension {
  const first = <Key extends keyof GridExtension>(
    key: Key,
  ): GridExtension[Key] =>
    extensions.find((extension) => extension[key])?.[key];
  return {
    view: first("view"),
    header: first("header"),
    ghost: first("ghost"),
  };
}

function clamp(value: number, most: number): number {
  return Math.max(0, Math.min(most, value));
}
