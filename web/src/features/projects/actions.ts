import { navigate } from "wouter/use-browser-location";
import {
  api,
  call,
  queryClient,
  remember,
  showError,
  type ProjectState,
} from "@/api";
import type { Reply } from "@/api/client";
import { toast } from "@/ui";

export function refreshProjects(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ["projects"] });
}

/** Goes to the project that a request makes. */
export async function openNew(reply: Reply<ProjectState>): Promise<void> {
  try {
    navigate(`/projects/${remember(await call(reply)).id}`);
  } catch (error) {
    showError(error);
  }
}

export function restore(project: string): void {
  call(
    api.POST("/api/projects/{project}/restore", {
      params: { path: { project } },
    }),
  ).then(refreshProjects, showError);
}

export function moveToBin({ id, name }: { id: string; name: string }): void {
  call(
    api.DELETE("/api/projects/{project}", {
      params: { path: { project: id } },
    }),
  ).then(() => {
    navigate("/");
    queryClient.removeQueries({ queryKey: ["project", id] });
    toast(`Moved ${name} to the bin.`, "neutral", {
      label: "Restore",
      run: () => restore(id),
    });
    return refreshProjects();
  }, showError);
}
