import { useEffect, useMemo } from "react";
import { useProject } from "@/api";
import type { GridExtension, TableProps } from "@/shell";
import { useGridExtensions } from "@/shell/plugins";
import { versionSheet } from "./sheet";
import type { Target } from "./target";
import { useEditing, type Editing } from "./useEditing";
import { useRows } from "./useRows";
import { useTyped, type Show } from "./useTyped";
import { useView } from "./view";

export interface Table
  extends
    Pick<Target, "version" | "rows" | "inView">,
    Pick<GridExtension, "header" | "ghost"> {
  editing: Editing;
  showTyped: Show;
}

/** A version's rows as the features want them shown, and the ways to change them. */
export function useTable({ version, current }: TableProps): Table {
  const project = useProject().id;
  const { view, header, ghost } = merge(
    useGridExtensions({ version, current }),
  );
  const inView = view !== undefined;
  const sheet = useMemo(
    () => versionSheet(project, version, view),
    [project, version, view],
  );
  const [rows, showTyped] = useTyped(
    useRows(sheet, { columns: version.columns, total: version.rows }),
    inView,
  );
  const editing = useEditing({ version, sheet, rows, inView });
  useEffect(() => {
    useView.setState(view ? { id: view, rows: rows.total } : undefined, true);
    return () => useView.setState(undefined, true);
  }, [view, rows.total]);
  return { version, rows, inView, header, ghost, editing, showTyped };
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
