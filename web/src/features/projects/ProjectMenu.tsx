import { Archive, ChevronDown, Pencil, ShieldX, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/api";
import { useChange, useProject } from "@/state";
import {
  askName,
  Button,
  Menu,
  MenuItem,
  MenuSeparator,
  openDialog,
} from "@/ui";
import { moveToBin } from "./actions";
import { ArchiveDialog } from "./ArchiveDialog";
import { PurgeDialog } from "./PurgeDialog";

export function ProjectMenu(): ReactNode {
  const project = useProject();
  const { change } = useChange();
  const rename = (name: string): unknown =>
    change((path) =>
      api.PATCH("/api/projects/{project}", {
        params: { path },
        body: { name },
      }),
    );
  const trigger = (
    <Button
      variant="ghost"
      data-testid="project-menu"
      className="max-w-64 px-2! text-ink!"
    >
      <span className="truncate">{project.name}</span>
      <ChevronDown className="text-faint" />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuItem
        icon={Pencil}
        onSelect={() =>
          askName({
            title: "Rename the project",
            action: "Rename",
            initial: project.name,
            onName: rename,
          })
        }
      >
        Rename…
      </MenuItem>
      <MenuItem
        icon={Archive}
        onSelect={() => openDialog((close) => <ArchiveDialog close={close} />)}
      >
        Export as an archive…
      </MenuItem>
      <MenuSeparator />
      <MenuItem
        icon={ShieldX}
        onSelect={() => openDialog((close) => <PurgeDialog close={close} />)}
      >
        Purge a column…
      </MenuItem>
      <MenuItem icon={Trash2} onSelect={() => moveToBin(project)}>
        Move to the bin
      </MenuItem>
    </Menu>
  );
}
