import { BookmarkPlus, FolderOpen } from "lucide-react";
import type { ReactNode } from "react";
import type { Plugin } from "@/plugins";
import { MenuItem } from "@/ui";
import { openSaveDialog } from "./SaveDialog";
import { openScriptPicker } from "./ScriptPicker";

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

export default {
  slots: { scriptMenu: SaveItem, openScriptMenu: OpenItem },
} satisfies Plugin;
