import { create } from "zustand";
import type { Schemas } from "@/api";

/** A column after a step. No column stands for the table's rows, and step 0 for the file. */
export interface Place {
  step: number;
  table: string;
  column?: string;
}

/** What the checks window is looking at. It starts afresh each time it opens. */
interface Looking {
  place?: Place;
  /** The position of the one finding whose rows are shown. */
  finding?: number;
  data?: Schemas["TestData"];
  /** The table that new checks are about, as it is now. */
  table?: string;
}

export const useLooking = create<Looking>(() => ({}));

export function samePlace(a: Place | undefined, b: Place): boolean {
  return a?.step === b.step && a.table === b.table && a.column === b.column;
}
