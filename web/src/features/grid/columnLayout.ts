import { useMemo } from "react";
import { useProject, useStoredColumns, type StoredColumns } from "@/state";

export interface ColumnLayout {
  /** The widths that the person chose. */
  widths: Map<string, number>;
  frozen: number;
  resize: (column: string, width: number) => void;
  freeze: (columns: number) => void;
}

/** How a table's columns are laid out in this tab, through all its versions. */
export function useColumnLayout(table: string): ColumnLayout {
  const key = `${useProject().id}/${table}`;
  const stored = useStoredColumns((tables) => tables[key]);
  return useMemo(() => {
    const widths = new Map(stored?.widths);
    const frozen = stored?.frozen ?? 0;
    const store = (changed: Partial<StoredColumns>): unknown =>
      useStoredColumns.setState({
        [key]: { widths: [...widths], frozen, ...changed },
      });
    return {
      widths,
      frozen,
      resize: (column, width) =>
        store({ widths: [...new Map(widths).set(column, width)] }),
      freeze: (columns) => store({ frozen: columns }),
    };
  }, [key, stored]);
}
