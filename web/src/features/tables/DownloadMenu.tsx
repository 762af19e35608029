import { Download, FileText } from "lucide-react";
import type { ReactNode } from "react";
import { Slot } from "@/plugins";
import { useProject, useScreen, useSync, type TableProps } from "@/state";
import {
  Button,
  count,
  download,
  Menu,
  MenuItem,
  MenuLabel,
  MenuSeparator,
} from "@/ui";

export function downloadUrl(
  project: string,
  version: string,
  format: string,
  view?: string,
): string {
  const query = new URLSearchParams(view ? { format, view } : { format });
  return `/api/projects/${project}/versions/${encodeURIComponent(version)}/download?${query}`;
}

export function DownloadMenu(table: TableProps): ReactNode {
  const project = useProject().id;
  const { version } = table;
  const view = useScreen((screen) => screen.gridView);
  const saving = useSync((sync) => sync.saving);
  const formats = (id?: string): ReactNode => {
    if (saving) return <MenuLabel>Storing your edits…</MenuLabel>;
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
