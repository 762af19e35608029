import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, call, type Schemas } from "@/api";
import { useProject } from "@/state";

export type Change = Schemas["ChangeView"];

export function useHistory(): Change[] | undefined {
  const { id: project, revision } = useProject();
  return useQuery({
    queryKey: ["history", project, revision],
    queryFn: () =>
      call(
        api.GET("/api/projects/{project}/history", {
          params: { path: { project } },
        }),
      ),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  }).data;
}
