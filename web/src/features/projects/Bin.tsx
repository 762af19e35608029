import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { api, call, showError } from "@/api";
import { Button, confirm, count, EmptyState, formatBytes } from "@/ui";
import { refreshProjects } from "./actions";
import { ProjectList, useProjects } from "./ProjectList";

export function Bin(): ReactNode {
  const binned = useProjects()?.filter(({ deleted }) => deleted);
  if (!binned) return null;
  if (!binned.length)
    return (
      <EmptyState icon={Trash2} title="The bin is empty">
        Deleted projects wait here until you empty it.
      </EmptyState>
    );
  const size = formatBytes(
    binned.reduce((sum, project) => sum + project.bytes, 0),
  );
  const empty = (): void =>
    confirm({
      title: "Empty the bin?",
      description: `${count(binned.length, "project")} will be erased from the disk, which frees ${size}. This cannot be undone.`,
      action: "Erase",
      onConfirm: () =>
        call(api.DELETE("/api/bin")).then(refreshProjects, showError),
    });
  return (
    <>
      <div className="flex items-end justify-between">
        <div>
          <h1 className="text-2xl font-semibold tracking-tight">Bin</h1>
          <p className="mt-1 text-muted">
            Projects can be restored until the bin is emptied.
          </p>
        </div>
        <Button icon={Trash2} onClick={empty}>
          Empty the bin
        </Button>
      </div>
      <ProjectList projects={binned} />
    </>
  );
}
