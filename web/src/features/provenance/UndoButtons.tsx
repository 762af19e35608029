import { Redo2, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { useHistoryActions, useProject } from "@/state";
import { IconButton } from "@/ui";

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
        onClick={undo}
      />
      <IconButton
        icon={Redo2}
        label={project.redo ? `Redo: ${project.redo}` : "Redo"}
        shortcut="Mod+Shift+Z"
        disabled={!project.redo}
        onClick={redo}
      />
    </>
  );
}
