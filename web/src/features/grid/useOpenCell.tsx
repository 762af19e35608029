import {
  useCallback,
  useRef,
  useState,
  type ReactNode,
  type RefObject,
} from "react";
import { flushSync } from "react-dom";
import type { Edit } from "@/api";
import { useDrafts, useScreen, type Shown } from "@/state";
import { CellEditor, type Move } from "./CellEditor";
import { useStoredDraft } from "./draft";
import type { Rect } from "./drawing";
import { writeBlock } from "./edits";
import type { GridHandle } from "./Grid";
import type { Row } from "./rowSource";
import { range, type Cell } from "./selection";
import type { Target } from "./target";
import type { Editing } from "./useEditing";
import type { ShowPending } from "./usePendingCells";

interface OpenCell {
  cell: Cell;
  initial: string;
  rect: Rect;
  column: string;
  row?: Row;
  /** The table as it was when the editor opened, from which the server follows the row. */
  shown: Shown;
  send: Editing["send"];
}

interface Setting extends Pick<Target, "version" | "rows" | "inView"> {
  grid: RefObject<GridHandle | null>;
  editing: Editing;
  showPending: ShowPending;
}

interface Opener {
  /** With a text, the cell starts from that in place of its own. */
  open: (cell: Cell, text?: string) => void;
  /** Keeps the editor over its cell. */
  follow: () => void;
  /** Hears where the cursor has gone. Unless that is on along its row, Enter no longer goes back. */
  endRecord: (cursor: Cell | undefined) => void;
  editor: ReactNode;
}

/** The cell that is being typed in. Opening and closing are synchronous, so that the very next key finds its place. */
export function useOpenCell(setting: Setting): Opener {
  const { version, rows, grid, editing } = setting;
  const [opened, setOpened] = useState<OpenCell>();
  // As in a spreadsheet, Enter after Tab goes back to the column in which the record was begun.
  const record = useRef<Cell>(undefined);
  useStoredDraft();

  function endRecord(cursor: Cell | undefined): void {
    const [x, y] = record.current ?? [Infinity, 0];
    if (!cursor || cursor[1] !== y || cursor[0] <= x)
      record.current = undefined;
  }

  function steer([x, y]: Cell, move: Move | undefined): Move | undefined {
    if (move?.[0] === 1) record.current ??= [x, y];
    return move?.[1] === 1 && record.current
      ? [record.current[0] - x, 1]
      : move;
  }

  function open(cell: Cell, text?: string): void {
    const [x, y] = cell;
    if (y < 0) return editing.renameColumn(x);
    const rect = grid.current?.bounds(cell);
    const [row, column] = [rows.row(y), rows.columns[x]?.name];
    if (!rect || column === undefined || (!row && y < rows.total))
      return grid.current?.select("cells", cell);
    const initial = text ?? row?.cells[x] ?? "";
    const { send, shown } = editing;
    flushSync(() =>
      setOpened({ cell, rect, row, send, shown, column, initial }),
    );
  }

  const follow = useCallback(() => {
    setOpened(
      (cell) =>
        cell && { ...cell, rect: grid.current?.bounds(cell.cell) ?? cell.rect },
    );
  }, [grid]);

  if (!opened) return { open, follow, endRecord, editor: null };
  const [x, y] = opened.cell;
  const editor = (
    <CellEditor
      key={opened.cell.join()}
      version={version}
      column={opened.column}
      initial={opened.initial}
      stored={opened.row?.cells[x] ?? ""}
      empty={range(y - 100, y + 100).every((at) => !rows.row(at)?.cells[x])}
      rect={opened.rect}
      onDraft={(value) =>
        useDrafts.setState({
          cell:
            value === undefined
              ? undefined
              : {
                  shown: opened.shown,
                  edits: typeIn(setting, opened, value).edits,
                },
        })
      }
      onClose={(value, move) =>
        close(
          setting,
          opened,
          () => setOpened(undefined),
          value,
          steer(opened.cell, move),
        )
      }
    />
  );
  return { open, follow, endRecord, editor };
}

function typeIn(
  { version, rows, inView }: Setting,
  { column, row }: OpenCell,
  value: string,
): { position: number; edits: Edit[] } {
  const height = inView ? version.rows : rows.total;
  const position = row?.position ?? height;
  const shape = { table: version.table, columns: [column], rows: height };
  return { position, edits: writeBlock(shape, [position], 0, [[value]]) };
}

function close(
  setting: Setting,
  opened: OpenCell,
  hide: () => void,
  value: string | undefined,
  move?: Move,
): void {
  const { rows, grid, showPending } = setting;
  const {
    cell: [x, y],
    column,
    row,
    send,
  } = opened;
  useDrafts.setState({ cell: undefined });
  const changed = value !== undefined && value !== (row?.cells[x] ?? "");
  flushSync(() => {
    hide();
    if (!changed) return;
    if (row && !row.cells[x]) useScreen.setState({ filledColumn: column });
    const { position, edits } = typeIn(setting, opened, value);
    showPending({ position, column, value }, send(edits));
  });
  if (!move) return;
  const next: Cell = [
    clamp(x + move[0], rows.columns.length - 1),
    clamp(y + move[1], rows.total + Number(changed && !row)),
  ];
  flushSync(() => grid.current?.select("cells", next));
  grid.current?.focus();
}

function clamp(value: number, most: number): number {
  return Math.max(0, Math.min(most, value));
}
