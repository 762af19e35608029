import {
  BookmarkPlus,
  Download,
  Ellipsis,
  FolderOpen,
  History,
  RefreshCw,
  Trash2,
} from "lucide-react";
import type { ReactNode } from "react";
import { api, call, showError, useProject } from "@/api";
import { useChat } from "@/features/chat/useChat";
import { openScriptPicker } from "@/features/library/ScriptPicker";
import { refreshLibrary } from "@/features/library/useLibrary";
import { useHistoryActions } from "@/features/provenance/useHistory";
import { Slot } from "@/shell";
import {
  askName,
  download,
  IconButton,
  Menu,
  MenuItem,
  MenuSeparator,
  toast,
} from "@/ui";
import { useScript } from "./useScript";

async function save(project: string, name: string): Promise<void> {
  await call(
    api.POST("/api/projects/{project}/script/save", {
      params: { path: { project } },
      body: { name },
    }),
  );
  await refreshLibrary();
  toast(`Saved “${name}”. Find it under Scripts on the first page.`);
}

export function ScriptMenu(): ReactNode {
  const { id, name, script, messages } = useProject();
  const { regenerate, busy } = useChat();
  const { discard } = useScript();
  const { reopen } = useHistoryActions();
  const asked = messages.some(({ role }) => role === "user");
  const hasRun = messages.some(({ body }) => body.type === "ran");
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
          <MenuItem
            icon={BookmarkPlus}
            onSelect={() =>
              askName({
                title: "Save the script",
                action: "Save",
                initial: name,
                onName: (title) => save(id, title).catch(showError),
              })
            }
          >
            Save to run again…
          </MenuItem>
          <MenuItem
            icon={Download}
            hint=".toml"
            onSelect={() => download(`/api/projects/${id}/script/download`)}
          >
            Download script
          </MenuItem>
          <Slot name="scriptMenu" props={{ script }} />
          <MenuSeparator />
        </>
      )}
      <MenuItem icon={History} disabled={!hasRun} onSelect={() => reopen()}>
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
