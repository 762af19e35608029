import type { KeyboardEvent } from "react";
import { toast } from "@/ui";
import type { Cell, Selection } from "./selection";
import type { Editing } from "./useEditing";

/** The text that a key starts a cell with, or nothing if it is not a key that types. */
function readTypedText(event: KeyboardEvent): string | undefined {
  const command =
    (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (command || event.key === " ") return undefined;
  if (event.key === "Dead" || event.key === "Process") return "";
  return [...event.key].length === 1 ? event.key : undefined;
}

export function refuseEditing(): void {
  toast(
    "Only the current version can be edited, and this is a preview or an earlier one.",
    "neutral",
  );
}

export function refuseTyping(event: KeyboardEvent): boolean {
  if (readTypedText(event) === undefined && event.key !== "Delete")
    return false;
  refuseEditing();
  return true;
}

export function opensMenu({ key, shiftKey }: KeyboardEvent): boolean {
  return key === "ContextMenu" || (key === "F10" && shiftKey);
}

/** Returns true if it used the key. */
export function editByKey(
  event: KeyboardEvent,
  selection: Selection,
  editing: Editing,
  open: (cell: Cell, text: string) => void,
): boolean {
  const text = readTypedText(event);
  if (text !== undefined) open(selection.cell, text);
  else if (event.key === "Delete" || event.key === "Backspace")
    editing.clear(selection);
  else if (event.key === "d" && (event.ctrlKey || event.metaKey))
    editing.fillDown(selection);
  else return false;
  return true;
}
