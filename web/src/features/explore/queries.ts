import {
  keepPreviousData,
  useQuery,
  type UseQueryResult,
} from "@tanstack/react-query";
import { api, call, type Schemas, type Version, type View } from "@/api";
import { hasFilters, useProject, useViewState } from "@/state";
import { useDebounced } from "@/ui";

/** The view. In a large table, its search waits for a pause in the typing. */
function useDebouncedView(version: Version): View {
  const { view } = useViewState(version);
  const debounced = useDebounced(view.search, 300);
  return version.rows > 50_000 && view.search?.text
    ? { ...view, search: debounced }
    : view;
}

/** The id under which the grid reads the table's view, while it has one. */
export function useOpenView(version: Version): {
  open?: Schemas["OpenView"];
  error: Error | null;
} {
  const project = useProject().id;
  const view = {
    ...useDebouncedView(version),
    since: useViewState(version).since,
  };
  const enabled = hasFilters(view) || view.sort.length > 0;
  const { data, error } = useQuery({
    queryKey: ["view", project, version.id, view],
    meta: { showsError: true },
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
  const { facets, search } = useDebouncedView(version);
  const view = {
    search,
    facets: facets.filter((facet) => facet.column !== column),
  };
  return useQuery({
    queryKey: ["details", project, version.id, column, find, view],
    meta: { showsError: true },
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
