import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { ColumnInfo, Message, Preview, ScriptView, StepView } from "@/api";
import type { TableProps } from "@/state";
import type { Palette } from "@/ui";

/** The places where a feature can show something, and what it is given there. */
export interface Slots {
  /** A `Banner` between the toolbar and the grid. */
  tableBanner: TableProps;
  /** Menu items of the table. */
  tableMenu: TableProps;
  /** Menu items of a column. */
  columnMenu: TableProps & { column: ColumnInfo };
  /** Menu items under Download, after CSV. `url` takes a format and adds the view, if one is chosen. */
  downloadMenu: TableProps & { url: (format: string) => string };
  /** Below a message of the chat. */
  message: { message: Message; last: boolean };
  /** Beside the send button of the chat. */
  composer: object;
  /** Beside the script's title, also while its card is closed. */
  scriptBadge: object;
  /** Menu items that save or export the script. */
  scriptMenu: { script: ScriptView };
  /** Menu items that open another script. */
  openScriptMenu: object;
  /** Menu items of a step. */
  stepMenu: { step: StepView; index: number };
  /** A step's or a check's sentence, which can be edited in place. */
  sentence: {
    sentence: StepView["sentence"];
    off: boolean;
    /** Resolves to something if the new sentence was accepted. */
    onChange: (
      text: string,
      onError: (error: Error) => void,
    ) => Promise<unknown>;
  };
  /** Between the steps and the Run button. */
  scriptFooter: { script: ScriptView; preview?: Preview };
}

/** A panel at the left of the grid, opened by a button in the toolbar or by `openPanel(id)`. */
export interface Panel {
  id: string;
  title: string;
  icon: LucideIcon;
  Content: ComponentType<TableProps>;
  /** Something small inside its button, such as a count. */
  Badge?: ComponentType<TableProps>;
}

export interface Command {
  title: string;
  group: string;
  icon?: LucideIcon;
  /** Other words that find it. */
  keywords?: string;
  /** Such as `Mod+Z`. It works anywhere outside a text field or dialog. */
  shortcut?: string;
  run: () => void;
}

export interface HeaderArea {
  context: CanvasRenderingContext2D;
  column: string;
  rect: { x: number; y: number; width: number; height: number };
  palette: Palette;
}

/** What a feature adds to the grid. Keep the functions stable: a new one redraws the grid. */
export interface GridExtension {
  /** The id of a selection and order of rows to show in place of all rows. */
  view?: string;
  /** A strip under each column's name. */
  header?: {
    height: number;
    draw: (area: HeaderArea) => void;
    onClick?: (column: string) => void;
  };
  /** Grey text for an empty cell. `row` is the position in the version. */
  ghost?: (column: string, row: number) => string | undefined;
}

/** The default export of `features/<name>/plugin.tsx`. `shell/plugins.ts` lists them. */
export interface Plugin {
  slots?: { [Name in keyof Slots]?: ComponentType<Slots[Name]> };
  panels?: Panel[];
  /** A hook that gives the entries of the command palette, while a project is open. */
  useCommands?: (table: TableProps | undefined) => Command[];
  /** A hook, called for the table in the grid unless a difference is shown. */
  useGrid?: (table: TableProps) => GridExtension;
}
