import { navigate } from "wouter/use-browser-location";
import { api, call, queryClient, showError } from "@/api";
import { toast } from "@/ui";

export function refreshProjects(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ["projects"] });
}

export function restoreProject(project: string): void {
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
      run: () => restoreProject(id),
    });
    return refreshProjects();
  }, showError);
}
