import { Download, Ellipsis, FileText, Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { useProject } from "@/api";
import { useView } from "@/features/grid/view";
import { StepMenus } from "@/features/steps/menus";
import { openPanel, Slot, useScreen, type TableProps } from "@/shell";
import { panels } from "@/shell/plugins";
import {
  Button,
  count,
  download,
  IconButton,
  Menu,
  MenuItem,
  MenuLabel,
  MenuSeparator,
} from "@/ui";
import { useTables } from "./useTables";

export function downloadUrl(
  project: string,
  version: string,
  format: string,
  view?: string,
): string {
  const query = new URLSearchParams(view ? { format, view } : { format });
  return `/api/projects/${project}/versions/${encodeURIComponent(version)}/download?${query}`;
}

export function Toolbar(table: TableProps): ReactNode {
  const open = useScreen((screen) => screen.panel);
  const { askNewName, remove } = useTables();
  return (
    <div className="@container flex h-10 shrink-0 items-center gap-0.5 border-b px-2">
      <StepMenus {...table} />
      <Slot name="toolbar" props={table} />
      {panels().map(({ id, title, icon, Badge }) => (
        <Button
          key={id}
          variant="ghost"
          icon={icon}
          title={title}
          aria-pressed={open === id}
          onClick={() => openPanel(open === id ? undefined : id)}
        >
          <span className="@max-2xl:sr-only">{title}</span>
          {Badge && <Badge {...table} />}
        </Button>
      ))}
      <span className="grow" />
      <DownloadMenu {...table} />
      {table.current && (
        <Menu
          align="end"
          trigger={<IconButton icon={Ellipsis} label="Table menu" />}
        >
          <Slot name="tableMenu" props={table} />
          <MenuSeparator />
          <MenuItem
            icon={Pencil}
            onSelect={() => askNewName(table.version.table)}
          >
            Rename this table…
          </MenuItem>
          <MenuItem icon={Trash2} onSelect={() => remove(table.version.table)}>
            Remove this table
          </MenuItem>
        </Menu>
      )}
    </div>
  );
}

function DownloadMenu(table: TableProps): ReactNode {
  const project = useProject().id;
  const { version } = table;
  const view = useView();
  const formats = (id?: string): ReactNode => {
    const url = (format: string): string =>
      downloadUrl(project, version.id, format, id);
    return (
      <>
        <MenuItem
          icon={FileText}
          hint=".csv"
          onSelect={() => download(url("csv"))}
        >
          CSV
        </MenuItem>
        <Slot name="downloadMenu" props={{ ...table, url }} />
      </>
    );
  };
  return (
    <Menu
      align="end"
      trigger={
        <Button variant="ghost" icon={Download}>
          Download
        </Button>
      }
    >
      {view && (
        <>
          <MenuLabel>The {count(view.rows, "row")} in view</MenuLabel>
          {formats(view.id)}
          <MenuSeparator />
        </>
      )}
      <MenuLabel>
        {version.name}, {view && "all "}
        {count(version.rows, "row")}
      </MenuLabel>
      {formats()}
    </Menu>
  );
}
