import { ClipboardPaste, WandSparkles } from "lucide-react";
import type { ReactNode } from "react";
import type { ColumnInfo, ProjectState } from "@/api";
import type { Command } from "@/plugins";
import { isWaiting, useProject, useScreen, type TableProps } from "@/state";
import { MenuItem, openDialog } from "@/ui";
import { ResultDialog } from "./ResultDialog";
import { FILL_SHORTCUT, requestFill, useFill } from "./useFill";

const FILL = "Fill from examples";
const PASTE = "Paste what it should look like";

function askForResult(table: string): void {
  openDialog((close) => <ResultDialog table={table} close={close} />);
}

/** Accepting runs a script of its own, which must not take a waiting one along. */
function canFill(project: ProjectState, { current }: TableProps): boolean {
  return current && !project.recording && !isWaiting(project);
}

export function FillFromExamples({
  column,
  ...table
}: TableProps & { column: ColumnInfo }): ReactNode {
  const project = useProject();
  if (!canFill(project, table)) return null;
  return (
    <MenuItem
      icon={WandSparkles}
      shortcut={FILL_SHORTCUT}
      onSelect={() => requestFill(project.id, table.version, column.name)}
    >
      {FILL}
    </MenuItem>
  );
}

export function PasteResult({ version }: TableProps): ReactNode {
  if (useProject().recording) return null;
  return (
    <MenuItem
      icon={ClipboardPaste}
      onSelect={() => askForResult(version.table)}
    >
      {PASTE}…
    </MenuItem>
  );
}

export function useLearningCommands(table: TableProps | undefined): Command[] {
  const project = useProject();
  const selected = useScreen(({ column }) => column);
  const { column, found, accept } = useFill(table);
  if (!table || project.recording) return [];
  const commands: Command[] = [
    {
      title: PASTE,
      group: "Table",
      icon: ClipboardPaste,
      keywords: "result example reshape learn",
      run: () => askForResult(table.version.table),
    },
  ];
  const fill = {
    group: "Table",
    icon: WandSparkles,
    keywords: "flash learn suggest",
    shortcut: FILL_SHORTCUT,
  };
  if (found)
    commands.push({
      ...fill,
      title: `Fill the rest of ${column}`,
      run: accept,
    });
  else if (selected && canFill(project, table))
    commands.push({
      ...fill,
      title: FILL,
      run: () => requestFill(project.id, table.version, selected),
    });
  return commands;
}
