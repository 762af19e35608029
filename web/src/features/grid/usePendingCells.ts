import { useCallback, useMemo, useState } from "react";
import type { ProjectState } from "@/api";
import { useProject } from "@/state";
import type { Row } from "./rowSource";
import type { Rows } from "./useRows";

interface PendingCell {
  position: number;
  column: string;
  value: string;
  /** The revision that holds the value, once the server has answered. */
  revision?: number;
}

export type ShowPending = (
  cell: PendingCell,
  saved: Promise<ProjectState | undefined>,
) => void;

/** Rows that show what was typed at once, before the server has stored it. */
export function usePendingCells(
  rows: Rows,
  inView: boolean,
): [Rows, ShowPending] {
  const { revision } = useProject();
  const [typed, setTyped] = useState<PendingCell[]>([]);
  const arrived = (cell: PendingCell): boolean =>
    rows.fresh && (cell.revision ?? Infinity) <= revision;
  if (typed.some(arrived)) setTyped(typed.filter((cell) => !arrived(cell)));

  const show = useCallback<ShowPending>((cell, saved) => {
    setTyped((cells) => [...cells, cell]);
    void saved.then((state) =>
      setTyped((cells) =>
        cells.flatMap((other) =>
          other !== cell
            ? other
            : state
              ? { ...cell, revision: state.revision }
              : [],
        ),
      ),
    );
  }, []);

  const { row: stored, columns, total } = rows;
  const row = useMemo(() => {
    if (!typed.length) return stored;
    return (index: number): Row | undefined => {
      const base =
        stored(index) ??
        (index >= total ? { position: index, cells: [] } : undefined);
      const own = typed.filter(({ position }) => position === base?.position);
      if (!base || !own.length) return base;
      return {
        ...base,
        cells: columns.map(
          ({ name }, x) =>
            own.findLast(({ column }) => column === name)?.value ??
            base.cells[x] ??
            null,
        ),
      };
    };
  }, [stored, columns, total, typed]);
  const grown = inView
    ? total
    : Math.max(total, ...typed.map(({ position }) => position + 1));
  return [{ ...rows, row, total: grown }, show];
}
