import { useMemo } from "react";
import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { useProject } from "@/api";

interface Stored {
  widths: [column: string, width: number][];
  frozen: number;
}

const useStored = create<Record<string, Stored>>()(
  persist(() => ({}), {
    name: "reins.columns",
    version: 1,
    storage: createJSONStorage(() => sessionStorage),
  }),
);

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
  const stored = useStored((tables) => tables[key]);
  return useMemo(() => {
    const widths = new Map(stored?.widths);
    const frozen = stored?.frozen ?? 0;
    const store = (changed: Partial<Stored>): unknown =>
      useStored.setState({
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
