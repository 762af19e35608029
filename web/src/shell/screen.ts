import { create } from "zustand";
import { persist } from "zustand/middleware";

/** What this tab is looking at. None of it is part of the project. */
interface Screen {
  table?: string;
  /** The person chose this table, or worked in it, after they last asked for something. */
  staying?: boolean;
  /** A version to show in place of the table's current one. */
  version?: string;
  /** A version to compare the shown one with. */
  against?: string;
  /** The person chose to see the tables as they are, though a script is waiting. */
  previewHidden?: boolean;
  /** The last step that the preview includes. */
  through?: number;
  /** The selected column. */
  column?: string;
  /** The column of a blank cell that has just been typed into. */
  filled?: string;
  panel?: string;
  /** What is typed in the chat box. */
  draft?: string;
}

export const useScreen = create<Screen>(() => ({}));

export function resetScreen(): void {
  useScreen.setState({}, true);
}

export function setStaying(staying: boolean): void {
  useScreen.setState({ staying });
}

function turnTo(table: string | undefined, staying: boolean): void {
  useScreen.setState({
    table,
    version: undefined,
    against: undefined,
    staying,
  });
}

export function showTable(table: string | undefined): void {
  turnTo(table, true);
}

/** Shows the table that work has ended on, unless the person has turned elsewhere meanwhile. */
export function showResult(table: string | undefined): void {
  if (!useScreen.getState().staying) turnTo(table, false);
}

export function showVersion(version: string, against?: string): void {
  useScreen.setState({ version, against, staying: true });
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
export function draftRequest(draft: string): void {
  useScreen.setState({ draft });
  document.getElementById(CHAT_BOX)?.focus();
}

interface Layout {
  chatWidth: number;
  drawerHeight: number;
  drawer?: "graph" | "history";
}

export const useLayout = create<Layout>()(
  persist(
    (): Layout => ({
      chatWidth: innerWidth < 1280 ? 360 : 420,
      drawerHeight: 200,
    }),
    {
      name: "reins.layout",
      version: 1,
    },
  ),
);
