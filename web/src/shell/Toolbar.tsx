import { Ellipsis, Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { StepMenus } from "@/features/steps/menus";
import { DownloadMenu } from "@/features/tables/DownloadMenu";
import { useTables } from "@/features/tables/useTables";
import { Slot, usePanels } from "@/plugins";
import { openPanel, useScreen, type TableProps } from "@/state";
import { Button, IconButton, Menu, MenuItem, MenuSeparator } from "@/ui";

export function Toolbar(table: TableProps): ReactNode {
  const open = useScreen((screen) => screen.panel);
  const panels = usePanels();
  const { askNewName, remove } = useTables();
  return (
    <div className="@container flex h-10 shrink-0 items-center gap-0.5 border-b px-2">
      <StepMenus {...table} />
      {panels.map(({ id, title, icon, Badge }) => (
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
