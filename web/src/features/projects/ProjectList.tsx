import { useQuery } from "@tanstack/react-query";
import { Folder, RotateCcw, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { api, call, type Schemas } from "@/api";
import { Button, formatBytes, formatTimeAgo, IconButton } from "@/ui";
import { moveToBin, restoreProject } from "./actions";

type Project = Schemas["ProjectSummary"];

export function useProjects(): Project[] | undefined {
  return useQuery({
    queryKey: ["projects"],
    queryFn: () => call(api.GET("/api/projects")),
    refetchOnWindowFocus: true,
  }).data;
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
            {formatBytes(project.bytes)}
          </span>
          <span className="w-28 shrink-0 text-right text-sm text-faint">
            {formatTimeAgo(project.updated_at)}
          </span>
          {project.deleted ? (
            <Button
              size="sm"
              icon={RotateCcw}
              onClick={() => restoreProject(project.id)}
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
