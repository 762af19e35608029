import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, call, type Schemas } from "@/api";
import { useProject } from "@/state";

export type Graph = Schemas["Graph"];
export type GraphNode = Graph["nodes"][number];

export function useGraph(enabled = true): Graph | undefined {
  const { id: project, revision } = useProject();
  return useQuery({
    queryKey: ["graph", project, revision],
    queryFn: () =>
      call(
        api.GET("/api/projects/{project}/graph", {
          params: { path: { project } },
        }),
      ),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
    enabled,
  }).data;
}
