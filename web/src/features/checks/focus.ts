import { createContext, use } from "react";
import type { Schemas } from "@/api";

/** A column after a step. No column stands for the table's rows, and step 0 for the file. */
export interface Place {
  step: number;
  table: string;
  column?: string;
}

/** What the checks dialog is looking at. */
export interface Focus {
  place?: Place;
  /** The position of the one finding whose rows are shown. */
  finding?: number;
  data?: Schemas["TestData"];
  /** The table that new checks are about, as it is now. */
  table?: string;
}

interface FocusState extends Focus {
  /** Changes the fields that are given, and keeps the others. */
  moveFocus: (change: Focus) => void;
}

export const FocusContext = createContext<FocusState | null>(null);

export function useFocus(): FocusState {
  const focus = use(FocusContext);
  if (!focus) throw new Error("The checks dialog is not open.");
  return focus;
}

export function samePlace(a: Place | undefined, b: Place): boolean {
  return a?.step === b.step && a.table === b.table && a.column === b.column;
}
