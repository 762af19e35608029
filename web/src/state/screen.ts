import { create } from "zustand";

/** What this tab shows of the open project. It is forgotten when the project is left. */
interface Screen {
  table?: string;
  /** The person chose this table, or worked in it, after they last asked for something. */
  pinned?: boolean;
  /** A version to show in place of the table's current one. */
  version?: string;
  /** A version to compare the shown one with. */
  against?: string;
  /** The person chose to see the tables as they are, though a script is waiting. */
  previewHidden?: boolean;
  /** The last step that the preview includes. */
  previewThrough?: number;
  /** The selected column. */
  column?: string;
  /** The column of a blank cell that has just been typed into. */
  filledColumn?: string;
  /** The selection of rows that the grid shows in place of the whole table. */
  gridView?: { id: string; rows: number };
  panel?: string;
  /** What is typed in the chat box. */
  chatText?: string;
}

export const useScreen = create<Screen>(() => ({}));

export function resetScreen(): void {
  useScreen.setState({}, true);
}

export function pinTable(pinned: boolean): void {
  useScreen.setState({ pinned });
}

function switchTable(table: string | undefined, pinned: boolean): void {
  useScreen.setState({
    table,
    version: undefined,
    against: undefined,
    pinned,
  });
}

export function showTable(table: string | undefined): void {
  switchTable(table, true);
}

/** Shows the table that work has ended on, unless the person has turned elsewhere meanwhile. */
export function showResult(table: string | undefined): void {
  if (!useScreen.getState().pinned) switchTable(table, false);
}

export function showVersion(version: string, against?: string): void {
  useScreen.setState({ version, against, pinned: true });
}

/** Opens a panel, or with no id closes it. */
export function openPanel(
  panel?: string,
  column = useScreen.getState().column,
): void {
  useScreen.setState({ panel, column });
}

export const CHAT_BOX = "chat-box";

/** Puts a request in the chat box, to be changed or sent. */
export function fillChatBox(chatText: string): void {
  useScreen.setState({ chatText });
  document.getElementById(CHAT_BOX)?.focus();
}
