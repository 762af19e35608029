import { skipToken, useQuery } from "@tanstack/react-query";
import { api, call, type Version } from "@/api";
import { sourceKey, useKnownTables, useProject } from "@/state";

/** The tables as a step of the script finds them, or as a new one would. */
export function useTablesBefore(step: number | undefined): Version[] {
  const { id: project, head, script } = useProject();
  const atEnd = useKnownTables();
  const { data = [] } = useQuery({
    queryKey: ["tables", project, head, sourceKey(script), step],
    queryFn:
      step === undefined
        ? skipToken
        : ({ signal }) =>
            call(
              api.GET("/api/projects/{project}/script/tables", {
                params: { path: { project }, query: { step } },
                signal,
              }),
            ),
    staleTime: Infinity,
    gcTime: 0,
  });
  return step === undefined ? atEnd : data;
}
