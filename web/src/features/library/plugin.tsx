import {
  BookmarkPlus,
  FilePlus,
  FileSpreadsheet,
  FolderOpen,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Plugin } from "@/plugins";
import type { TableProps } from "@/state";
import { MenuItem } from "@/ui";
import { SameColumns, WaitingScript } from "./Offers";
import { openReplay } from "./ReplayDialog";
import { openSaveDialog } from "./SaveDialog";
import { openScriptPicker } from "./ScriptPicker";
import { useAddFiles } from "./useAddFiles";
import { openWorkbookDialog } from "./WorkbookDialog";

function SaveItem(): ReactNode {
  return (
    <MenuItem icon={BookmarkPlus} onSelect={openSaveDialog}>
      Save to run again…
    </MenuItem>
  );
}

function OpenItem(): ReactNode {
  return (
    <MenuItem icon={FolderOpen} onSelect={openScriptPicker}>
      Open a saved script…
    </MenuItem>
  );
}

function AddFilesItem({ version }: TableProps): ReactNode {
  const addFiles = useAddFiles();
  return (
    version.gathers && (
      <MenuItem
        icon={FilePlus}
        onSelect={() => addFiles(() => openReplay({ kind: "steps" }))}
      >
        Add files to this table…
      </MenuItem>
    )
  );
}

function WorkbookItem(): ReactNode {
  return (
    <MenuItem icon={FileSpreadsheet} hint=".xlsx" onSelect={openWorkbookDialog}>
      Workbook of chosen tables…
    </MenuItem>
  );
}

export default {
  slots: {
    scriptMenu: SaveItem,
    openScriptMenu: OpenItem,
    message: WaitingScript,
    tableBanner: SameColumns,
    tableMenu: AddFilesItem,
    downloadMenu: WorkbookItem,
  },
} satisfies Plugin;
