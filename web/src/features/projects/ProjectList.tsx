import { useQuery } from "@tanstack/react-query";
import { Folder, RotateCcw, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { api, call, showError, type Schemas } from "@/api";
import {
  ago,
  Button,
  bytes,
  confirm,
  count,
  EmptyState,
  IconButton,
} from "@/ui";
import { moveToBin, refreshProjects, restore } from "./actions";

type Project = Schemas["ProjectSummary"];

export function useProjects(): { projects?: Project[]; error: Error | null } {
  const { data, error } = useQuery({
    queryKey: ["projects"],
    queryFn: () => call(api.GET("/api/projects")),
    refetchOnWindowFocus: true,
  });
  return { projects: data, error };
}

export function ProjectList({ projects }: { projects: Project[] }): ReactNode {
  return (
    <ul className="divide-y overflow-hidden rounded-xl border bg-surface shadow-card">
      {projects.map((project) => (
        <li
          key={project.id}
          className="relative flex h-12 items-center gap-3 pr-2 pl-4 hover:bg-canvas"
        >
          <Folder className="text-faint" />
          {project.deleted ? (
            <span className="max-w-72 shrink-0 truncate font-medium">
              {project.name}
            </span>
          ) : (
            <Link
              href={`/projects/${project.id}`}
              className="max-w-72 shrink-0 truncate rounded-sm font-medium after:absolute after:inset-0"
            >
              {project.name}
            </Link>
          )}
          <span className="min-w-0 grow truncate text-faint">
            {project.tables.join(", ")}
          </span>
          <span className="w-16 shrink-0 text-right text-sm text-faint tabular-nums">
            {bytes(project.bytes)}
          </span>
          <span className="w-28 shrink-0 text-right text-sm text-faint">
            {ago(project.updated_at)}
          </span>
          {project.deleted ? (
            <Button
              size="sm"
              icon={RotateCcw}
              onClick={() => restore(project.id)}
            >
              Restore
            </Button>
          ) : (
            <IconButton
              icon={Trash2}
              label={`Move ${project.name} to the bin`}
              className="relative"
              onClick={() => moveToBin(project)}
            />
          )}
        </li>
      ))}
    </ul>
  );
}

export function Bin(): ReactNode {
  const binned = useProjects().projects?.filter(({ deleted }) => deleted);
  if (!binned) return null;
  if (!binned.length)
    return (
      <EmptyState icon={Trash2} title="The bin is empty">
        Deleted projects wait here until you empty it.
      </EmptyState>
    );
  const size = bytes(binned.reduce((sum, project) => sum + project.bytes, 0));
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
