import { keepPreviousData, useQuery } from "@tanstack/react-query";
import {
  api,
  call,
  type Preview,
  type ProjectState,
  type Version,
} from "@/api";
import { useProject } from "./project";
import { useScreen } from "./screen";
import { sourceKey } from "./source";

/** Whether there is a script that could run now. */
export function isWaiting({ script, recording }: ProjectState): boolean {
  return Boolean(
    script && !script.ran && !recording && script.steps.some(({ off }) => !off),
  );
}

/** What the waiting script would do. It is computed whenever the script or the tables change. */
export function usePreview(): {
  preview?: Preview;
  loading: boolean;
  error: Error | null;
} {
  const project = useProject();
  const through = useScreen((screen) => screen.previewThrough);
  const enabled = isWaiting(project) && !project.script?.problems.length;
  const { data, error, isFetching, isPending } = useQuery({
    queryKey: [
      "preview",
      project.id,
      project.head,
      sourceKey(project.script),
      through,
    ],
    meta: { showsError: true },
    queryFn: ({ signal }) =>
      call(
        api.POST("/api/projects/{project}/script/preview", {
          params: { path: { project: project.id } },
          body: { through },
          signal,
        }),
      ),
    // It would only wait for the work in hand, on one of the browser's few connections.
    enabled: enabled && !project.busy,
    placeholderData: (previous, query) =>
      query?.queryKey[2] === project.head
        ? keepPreviousData(previous)
        : undefined,
    // The server keeps only the latest preview's tables.
    staleTime: Infinity,
    gcTime: 0,
  });
  return enabled
    ? { preview: data, loading: isFetching || isPending, error }
    : { loading: false, error: null };
}

/** The tables as a step added to the script would find them. */
export function useKnownTables(): Version[] {
  const { tables } = useProject();
  const coming =
    usePreview().preview?.tables.map(({ version }) => version) ?? [];
  return [
    ...new Map(
      [...tables, ...coming].map((version) => [version.table, version]),
    ).values(),
  ];
}
