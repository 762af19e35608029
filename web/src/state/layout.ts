import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";

/** The sizes of the page's panes, which the browser keeps. */
interface Layout {
  chatWidth: number;
  drawerHeight: number;
  drawer?: "graph" | "history";
}

export const useLayout = create<Layout>()(
  persist(
    (): Layout => ({
      chatWidth: innerWidth < 1280 ? 360 : 420,
      drawerHeight: 200,
    }),
    {
      name: "reins.layout",
      version: 1,
    },
  ),
);

export interface StoredColumns {
  widths: [column: string, width: number][];
  frozen: number;
}

/** By `project/table`, the widths and frozen columns, which the tab keeps over a reload. */
export const useStoredColumns = create<Record<string, StoredColumns>>()(
  persist(() => ({}), {
    name: "reins.columns",
    version: 1,
    storage: createJSONStorage(() => sessionStorage),
  }),
);
