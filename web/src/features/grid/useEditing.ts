import { useState } from "react";
import { showError, type Edit, type ProjectState } from "@/api";
import { useProject, type Shown } from "@/state";
import { askName } from "@/ui";
import { refuseIfTooMany } from "./clipboard";
import { copy, cut } from "./copying";
import { deleteRows, freshNames } from "./edits";
import { paste } from "./pasting";
import { rowCount, type Selection } from "./selection";
import {
  columnNames,
  fill,
  fillDown,
  listSelectedRows,
  send,
  sendAt,
  type Target,
} from "./target";

interface RowEditing {
  insertRow: (at: number) => void;
  moveRow: (row: number, to: number) => void;
  deleteRows: (selection: Selection) => void;
}

interface ColumnEditing {
  insertColumn: (at: number) => void;
  renameColumn: (index: number) => void;
  moveColumn: (index: number, to: number) => void;
  deleteColumns: (selection: Selection) => void;
}

export interface Editing extends RowEditing, ColumnEditing {
  shown: Shown;
  send: (edits: Edit[]) => Promise<ProjectState | undefined>;
  clear: (selection: Selection) => void;
  fillDown: (selection: Selection) => void;
  copy: (selection: Selection, data?: DataTransfer) => Promise<boolean>;
  cut: (selection: Selection, data?: DataTransfer) => void;
  /** With no text, pastes what was last copied in this tab. */
  paste: (selection: Selection, text?: string) => void;
}

/** Turns what is done in the grid into edits of the table. */
export function useEditing(table: Omit<Target, "project">): Editing {
  // The old rows stay on screen until the new ones arrive, and an edit is meant for them.
  const latest = useProject();
  const [project, setProject] = useState(latest);
  if (table.rows.fresh && project !== latest) setProject(latest);
  const target = { ...table, project };
  return {
    shown: { id: project.id, head: project.head, revision: project.revision },
    send: (edits) => send(target, edits),
    cut: (selection, data) => void cut(target, selection, data),
    copy: (selection, data) => copy(target, selection, data),
    paste: (selection, text) => paste(target, selection, text),
    fillDown: (selection) => void fillDown(target, selection).catch(showError),
    clear: (selection) => fill(target, selection, () => ""),
    ...rowEditing(target),
    ...columnEditing(target),
  };
}

function rowEditing(target: Target): RowEditing {
  const { table, rows } = target.version;
  return {
    insertRow: (at) =>
      sendAt(target, [at], ([position = at]) => [
        { edit: "insert_row", table, at: position },
      ]),
    moveRow: (row, to) =>
      send(target, [
        { edit: "move_row", table, row, to: Math.min(to, rows - 1) },
      ]),
    deleteRows(selection) {
      if (!refuseIfTooMany(rowCount(selection)))
        sendAt(target, listSelectedRows(target, selection), (found) =>
          deleteRows(table, found),
        );
    },
  };
}

function columnEditing(target: Target): ColumnEditing {
  const { table } = target.version;
  const names = columnNames(target);
  return {
    moveColumn: (index, to) =>
      send(target, [
        { edit: "move_column", table, column: names[index] ?? "", to },
      ]),
    deleteColumns: (selection) =>
      send(
        target,
        columnNames(target, selection).map((column) => ({
          edit: "delete_column",
          table,
          column,
        })),
      ),
    insertColumn: (at) =>
      askName({
        title: "New column",
        action: "Add",
        initial: freshNames(names, 1)[0],
        onName: (name) =>
          send(target, [{ edit: "insert_column", table, at, name }]),
      }),
    renameColumn(index) {
      const column = names[index] ?? "";
      askName({
        title: `Rename ${column}`,
        action: "Rename",
        initial: column,
        onName: (name) =>
          name !== column &&
          send(target, [{ edit: "rename_column", table, column, name }]),
      });
    },
  };
}
