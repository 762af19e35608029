import {
  keepPreviousData,
  useQuery,
  type UseQueryResult,
} from "@tanstack/react-query";
import { api, call, type ProjectState, type Schemas } from "@/api";
import { useChange, useProject } from "@/state";

export type ReadOptions = Schemas["ReadOptions"];
export type Reading = Schemas["ReadingView"];
export type Trial = Schemas["ReadingTrial"];
export type Source = Trial["source"];

/** The formats that have rows, among which the table has to be found. */
export const GRIDS: Source["format"][] = [
  "delimited",
  "workbook",
  "html",
  "web_archive",
  "pdf",
];

/** How the file behind a version was read; nothing for a table that came from no file. */
export function useReading(version: string): Reading | undefined {
  const project = useProject().id;
  const { data } = useQuery({
    queryKey: ["reading", project, version],
    staleTime: Infinity,
    queryFn: () =>
      call(
        api.GET("/api/projects/{project}/versions/{version}/reading", {
          params: { path: { project, version } },
        }),
      ),
  });
  return data ?? undefined;
}

export function useTrial(
  version: string,
  options: ReadOptions,
): UseQueryResult<Trial> {
  const project = useProject().id;
  return useQuery({
    queryKey: ["reading-trial", project, version, options],
    staleTime: Infinity,
    retry: false,
    placeholderData: keepPreviousData,
    meta: { showsError: true },
    queryFn: ({ signal }) =>
      call(
        api.POST("/api/projects/{project}/versions/{version}/reading/trial", {
          params: { path: { project, version } },
          body: options,
          signal,
        }),
      ),
  });
}

interface Rereader {
  reread: (options: ReadOptions) => Promise<ProjectState | undefined>;
  pending: boolean;
}

export function useReread(version: string): Rereader {
  const { change, pending } = useChange();
  return {
    pending,
    reread: (body) =>
      change((path) =>
        api.POST("/api/projects/{project}/versions/{version}/reading", {
          params: { path: { ...path, version } },
          body,
        }),
      ),
  };
}
