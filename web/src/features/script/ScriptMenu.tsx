import {
  BookmarkPlus,
  Ellipsis,
  FolderOpen,
  History,
  RefreshCw,
  Trash2,
} from "lucide-react";
import type { ReactNode } from "react";
import { useProject } from "@/api";
import { useChat } from "@/features/chat/useChat";
import { openSaveDialog } from "@/features/library/SaveDialog";
import { openScriptPicker } from "@/features/library/ScriptPicker";
import { useHistoryActions } from "@/features/provenance/useHistory";
import { Slot } from "@/shell";
import { IconButton, Menu, MenuItem, MenuSeparator } from "@/ui";
import { useScript } from "./useScript";

export function ScriptMenu(): ReactNode {
  const { script, messages } = useProject();
  const { regenerate, busy } = useChat();
  const { discard } = useScript();
  const { reopen } = useHistoryActions();
  const asked = messages.some(({ role }) => role === "user");
  return (
    <Menu
      align="end"
      trigger={<IconButton size="sm" icon={Ellipsis} label="Script menu" />}
    >
      {script && (
        <>
          <MenuItem
            icon={RefreshCw}
            disabled={!asked || busy || script.ran}
            onSelect={regenerate}
          >
            Regenerate
          </MenuItem>
          <MenuSeparator />
          <MenuItem icon={BookmarkPlus} onSelect={openSaveDialog}>
            Save to run again…
          </MenuItem>
          <Slot name="scriptMenu" props={{ script }} />
          <MenuSeparator />
        </>
      )}
      <MenuItem icon={History} onSelect={() => reopen()}>
        Open all steps so far
      </MenuItem>
      <MenuItem icon={FolderOpen} onSelect={openScriptPicker}>
        Open a saved script…
      </MenuItem>
      {script && (
        <MenuItem icon={Trash2} onSelect={discard}>
          Remove script
        </MenuItem>
      )}
    </Menu>
  );
}
