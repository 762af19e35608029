// What is typed in a cell is never thrown away: not by a refusal, a reload, or the grid going away.
import { useEffect } from "react";
import { showError, type Edit } from "@/api";
import { fillChatBox, sendEdits, useDrafts } from "@/state";
import { toast } from "@/ui";

/** Says why edits were not stored. A typed cell is quoted, and stays within reach. */
export function showRefusal(error: unknown, edits: Edit[]): void {
  const [typed, ...more] = edits.flatMap((edit) =>
    edit.edit === "set" ? edit.value : [],
  );
  if (!typed || more.length || !(error instanceof Error))
    return showError(error);
  toast(`“${typed.slice(0, 80)}” was not stored. ${error.message}`, "bad", {
    label: "Keep it in the chat box",
    run: () => fillChatBox(typed),
  });
}

function storeDraft(): void {
  const { cell } = useDrafts.getState();
  if (!cell) return;
  useDrafts.setState({ cell: undefined });
  sendEdits(cell.shown, cell.edits, false).then(
    () =>
      toast(
        "The cell that you were typing in is stored. Undo takes it back.",
        "neutral",
      ),
    (error: unknown) => showRefusal(error, cell.edits),
  );
}

/** Stores a cell that was left open, as a click elsewhere would. */
export function useStoredDraft(): void {
  useEffect(() => {
    storeDraft();
    return storeDraft;
  }, []);
}
