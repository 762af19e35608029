import { useEffect, useMemo } from "react";
import { useGridExtensions, type GridExtension } from "@/plugins";
import { useProject, useScreen, type TableProps } from "@/state";
import { versionRowSource } from "./rowSource";
import type { Target } from "./target";
import { useEditing, type Editing } from "./useEditing";
import { usePendingCells, type ShowPending } from "./usePendingCells";
import { useRows } from "./useRows";

export interface Table
  extends
    Pick<Target, "version" | "rows" | "inView">,
    Pick<GridExtension, "header" | "ghost"> {
  editing: Editing;
  showPending: ShowPending;
}

/** A version's rows as the features want them shown, and the ways to change them. */
export function useTable({ version, current }: TableProps): Table {
  const project = useProject().id;
  const { view, header, ghost } = merge(
    useGridExtensions({ version, current }),
  );
  const inView = view !== undefined;
  const rowSource = useMemo(
    () => versionRowSource(project, version, view),
    [project, version, view],
  );
  const [rows, showPending] = usePendingCells(
    useRows(rowSource, { columns: version.columns, total: version.rows }),
    inView,
  );
  const editing = useEditing({ version, rowSource, rows, inView });
  useEffect(() => {
    useScreen.setState({
      gridView: view ? { id: view, rows: rows.total } : undefined,
    });
    return () => useScreen.setState({ gridView: undefined });
  }, [view, rows.total]);
  return { version, rows, inView, header, ghost, editing, showPending };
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
