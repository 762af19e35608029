import clsx from "clsx";
import {
  ClipboardPaste,
  Database,
  Eye,
  FileUp,
  Plus,
  Sheet,
  Table2,
} from "lucide-react";
import { Tabs } from "radix-ui";
import { useEffect, useRef, type ReactNode } from "react";
import type { Version } from "@/api";
import { showTable, usePreview, useProject, useScreen, useSync } from "@/state";
import { askForCells, IconButton, Menu, MenuItem, Spinner } from "@/ui";
import { useTables } from "./useTables";

export function TableTabs({ active }: { active?: string }): ReactNode {
  const { tables } = useProject();
  const actions = useTables();
  const uploading = useSync((sync) => sync.uploading);
  const { preview } = usePreview();
  const hidden = useScreen((screen) => screen.previewHidden);
  const previews = hidden
    ? []
    : (preview?.tables.map(({ version }) => version) ?? []);
  const coming = previews.filter(
    ({ table }) => !tables.some((known) => known.table === table),
  );
  return (
    <div className="flex h-9 shrink-0 items-end gap-1 px-2 shadow-[inset_0_-1px_var(--color-line)]">
      <Tabs.List
        aria-label="Tables"
        className="flex min-w-0 overflow-x-auto [scrollbar-width:none]"
      >
        {[...tables, ...coming].map((version) => (
          <Tab
            key={version.table}
            version={version}
            active={version.table === active}
            onRename={() => actions.askNewName(version.table)}
            previewed={previews.some(({ table }) => table === version.table)}
          />
        ))}
      </Tabs.List>
      <Menu
        trigger={
          <IconButton
            icon={Plus}
            label="Add a table"
            size="sm"
            className="mb-1"
          />
        }
      >
        <MenuItem icon={FileUp} onSelect={actions.pick}>
          Upload files…
        </MenuItem>
        <MenuItem
          icon={ClipboardPaste}
          onSelect={() => askForCells(actions.upload)}
        >
          Paste cells…
        </MenuItem>
        <MenuItem icon={Database} onSelect={actions.askForDatabase}>
          From a database…
        </MenuItem>
        <MenuItem icon={Sheet} onSelect={actions.addBlank}>
          Blank table
        </MenuItem>
      </Menu>
      {uploading && (
        <span
          role="status"
          className="mb-1.5 flex shrink-0 items-center gap-1.5 text-muted"
        >
          <Spinner /> Reading {uploading}…
        </span>
      )}
    </div>
  );
}

function Tab({
  version,
  active,
  previewed,
  onRename,
}: {
  version: Version;
  active: boolean;
  previewed: boolean;
  onRename: () => void;
}): ReactNode {
  const tab = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (active)
      tab.current?.scrollIntoView({ inline: "nearest", block: "nearest" });
  }, [active]);
  return (
    <Tabs.Trigger
      ref={tab}
      value={version.table}
      onClick={() => showTable(version.table)}
      onDoubleClick={onRename}
      className={clsx(
        "flex h-8 max-w-60 shrink-0 items-center gap-1.5 rounded-t-lg border border-b-0 px-3 font-medium -outline-offset-2",
        active ? "bg-surface" : "border-transparent text-muted hover:text-ink",
      )}
    >
      {previewed ? (
        <Eye className="text-accent" />
      ) : (
        <Table2 className="text-faint" />
      )}
      <span className="truncate">{version.table}</span>
      {previewed && <span className="sr-only">(preview)</span>}
    </Tabs.Trigger>
  );
}
