import type { KeyboardEvent } from "react";
import { toast } from "@/ui";

/** The text that a key starts a cell with, or nothing if it is not a key that types. */
export function typed(event: KeyboardEvent): string | undefined {
  const command =
    (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (command || event.key === " ") return undefined;
  if (event.key === "Dead" || event.key === "Process") return "";
  return [...event.key].length === 1 ? event.key : undefined;
}

export function refuseTyping(event: KeyboardEvent): boolean {
  if (typed(event) === undefined) return false;
  toast(
    "Only the current version can be edited, and this is a preview or an earlier one.",
    "neutral",
  );
  return true;
}
