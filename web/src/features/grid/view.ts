import { create } from "zustand";

/** The selection of rows that the grid shows in place of the whole table, if there is one. */
export const useView = create<{ id: string; rows: number } | undefined>(
  () => undefined,
);
