import { Ellipsis, History, RefreshCw, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Slot } from "@/plugins";
import { useChat, useDiscarding, useHistoryActions, useProject } from "@/state";
import { IconButton, Menu, MenuItem, MenuSeparator } from "@/ui";

export function ScriptMenu(): ReactNode {
  const { script, messages } = useProject();
  const { regenerate, busy } = useChat();
  const { discard } = useDiscarding();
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
          <Slot name="scriptMenu" props={{ script }} />
          <MenuSeparator />
        </>
      )}
      <MenuItem icon={History} onSelect={() => reopen()}>
        Open all steps so far
      </MenuItem>
      <Slot name="openScriptMenu" props={{}} />
      {script && (
        <MenuItem icon={Trash2} onSelect={discard}>
          Remove script
        </MenuItem>
      )}
    </Menu>
  );
}
