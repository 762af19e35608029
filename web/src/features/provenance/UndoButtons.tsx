import { Redo2, Undo2 } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import { useHistoryActions, useProject } from "@/state";
import { IconButton } from "@/ui";

/** The next keys are meant for the grid, and must not press the button again. */
function keepFocus(event: MouseEvent): void {
  event.preventDefault();
}

export function UndoButtons(): ReactNode {
  const project = useProject();
  const { undo, redo } = useHistoryActions();
  return (
    <>
      <IconButton
        icon={Undo2}
        label={project.undo ? `Undo: ${project.undo}` : "Undo"}
        shortcut="Mod+Z"
        disabled={!project.undo}
        onMouseDown={keepFocus}
        onClick={undo}
      />
      <IconButton
        icon={Redo2}
        label={project.redo ? `Redo: ${project.redo}` : "Redo"}
        shortcut="Mod+Shift+Z"
        disabled={!project.redo}
        onMouseDown={keepFocus}
        onClick={redo}
      />
    </>
  );
}
