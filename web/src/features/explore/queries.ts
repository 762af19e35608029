import {
  keepPreviousData,
  useQuery,
  type UseQueryResult,
} from "@tanstack/react-query";
import { useEffect, useState } from "react";
import {
  api,
  call,
  useChange,
  useProject,
  type ProjectState,
  type Schemas,
  type Version,
} from "@/api";
import { useScreen, type TableProps } from "@/shell";
import { filters, useViewState, type View } from "./viewState";

/** The value once it has stopped changing, so that fast typing asks the server once. */
export function useSettled<T>(value: T, milliseconds: number): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value, milliseconds]);
  return settled;
}

/** The view. In a large table, its search waits for a pause in the typing. */
function useAskedView(version: Version): View {
  const { view } = useViewState(version);
  const settled = useSettled(view.search, 300);
  return version.rows > 50_000 && view.search?.text
    ? { ...view, search: settled }
    : view;
}

/** The id under which the grid reads the table's view, while it has one. */
export function useOpenView(version: Version): {
  open?: Schemas["OpenView"];
  error: Error | null;
} {
  const project = useProject().id;
  const view = useAskedView(version);
  const enabled = filters(view) || view.sort.length > 0;
  const { data, error } = useQuery({
    queryKey: ["view", project, version.id, view],
    queryFn: ({ signal }) =>
      call(
        api.POST("/api/projects/{project}/versions/{version}/view", {
          params: { path: { project, version: version.id } },
          body: view,
          signal,
        }),
      ),
    enabled,
    placeholderData: keepPreviousData,
    // The server keeps a view in memory only.
    gcTime: 0,
  });
  return enabled ? { open: data, error } : { error: null };
}

export function useDetails(
  version: Version,
  column: string,
  find: string,
): UseQueryResult<Schemas["ColumnDetails"]> {
  const project = useProject().id;
  const { facets, search } = useAskedView(version);
  const view = {
    search,
    facets: facets.filter((facet) => facet.column !== column),
  };
  return useQuery({
    queryKey: ["details", project, version.id, column, find, view],
    queryFn: ({ signal }) =>
      call(
        api.POST("/api/projects/{project}/versions/{version}/details", {
          params: { path: { project, version: version.id } },
          body: { view, column, find },
          signal,
        }),
      ),
    staleTime: Infinity,
    placeholderData: keepPreviousData,
  });
}

interface Steps {
  /** Adds a script's steps and lists to the waiting script. */
  add: (source: unknown) => Promise<ProjectState | undefined>;
  fromView: (
    view: View,
    then: Schemas["ViewAction"],
  ) => Promise<ProjectState | undefined>;
  pending: boolean;
}

export function useSteps({ id: version }: Version): Steps {
  const { change, pending } = useChange();
  return {
    add: (source) =>
      change((path) =>
        api.POST("/api/projects/{project}/script/steps", {
          params: { path },
          body: { source },
        }),
      ),
    fromView: (view, then) =>
      change((path) =>
        api.POST("/api/projects/{project}/versions/{version}/view/steps", {
          params: { path: { ...path, version } },
          body: { view, then },
        }),
      ),
    pending,
  };
}

/** Whether a new step would start from the table that is shown: it would not from an earlier version. */
export function useTakesSteps({ current }: TableProps): boolean {
  const { recording } = useProject();
  const chosen = useScreen((screen) => screen.version);
  return !recording && (current || !chosen);
}
