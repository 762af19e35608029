import { skipToken, useQuery } from "@tanstack/react-query";
import { api, call, type Schemas, type Version } from "@/api";
import { pageSize } from "@/api/columns";
import { useProject } from "@/state";
import { count } from "@/ui";
import type { RowSource } from "./rowSource";

type Diff = Schemas["DiffWindow"];

interface DiffQuery {
  against: string;
  start: number;
  count: number;
  only_changes?: boolean;
  view?: string;
}

function fetchDiff(
  project: string,
  version: string,
  query: DiffQuery,
  signal: AbortSignal,
): Promise<Diff> {
  return call(
    api.GET("/api/projects/{project}/versions/{version}/diff", {
      params: { path: { project, version }, query },
      signal,
    }),
  );
}

export function diffRowSource(
  project: string,
  version: Version,
  against: string,
  onlyChanges: boolean,
  view?: string,
): RowSource {
  return {
    key: [project, version.id, "against", against, onlyChanges, view].join("/"),
    pageSize: pageSize(version),
    async fetch(start, count, signal) {
      const diff = await fetchDiff(
        project,
        version.id,
        { against, start, count, only_changes: onlyChanges, view },
        signal,
      );
      const rows = diff.rows.map(
        ({ status, cells, changes, moved_from }, index) => ({
          position: start + index,
          cells,
          status,
          movedFrom: moved_from ?? undefined,
          before: new Map(
            changes.map(({ column, before }) => [column, before ?? null]),
          ),
        }),
      );
      return { total: diff.total, columns: diff.columns, rows };
    },
  };
}

function summarise({ counts, columns }: Diff): string {
  const having = (status: string): number =>
    columns.filter((column) => column.status === status).length;
  const changes: [number, string, string][] = [
    [counts.changed_cells, "cell", "changed"],
    [counts.added_rows, "row", "added"],
    [counts.removed_rows, "row", "removed"],
    [counts.moved_rows, "row", "moved"],
    [having("added"), "column", "added"],
    [having("removed"), "column", "removed"],
    [columns.filter(({ was }) => was).length, "column", "renamed"],
  ];
  const phrases = changes
    .filter(([amount]) => amount > 0)
    .map(([amount, noun, verb]) => `${count(amount, noun)} ${verb}`);
  return phrases.join(", ") || "No value changes";
}

/** Such as "3 cells changed, 1 row removed". */
export function useDiffSummary(
  version: Version,
  against: string | undefined,
): string | undefined {
  const project = useProject().id;
  return useQuery({
    queryKey: ["diff", project, version.id, against],
    queryFn: against
      ? ({ signal }) =>
          fetchDiff(
            project,
            version.id,
            { against, start: 0, count: 1 },
            signal,
          )
      : skipToken,
    select: summarise,
    staleTime: Infinity,
  }).data;
}
