import { queryOptions } from "@tanstack/react-query";
import { api, call, queryClient, type ColumnInfo, type Version } from "@/api";
import { pageSize } from "@/api/columns";

export type Status = "same" | "added" | "removed";

export interface Column extends ColumnInfo {
  status?: Status;
  /** Its name before it was renamed. */
  was?: string | null;
}

export interface Row {
  /** Where the row is in its version, which in a view is not where it is on screen. */
  position: number;
  cells: (string | null)[];
  status?: Status;
  /** Its position before it was moved. */
  movedFrom?: number;
  /** What the changed cells held, by column index. */
  before?: Map<number, string | null>;
}

export interface Page {
  total: number;
  columns: Column[];
  rows: Row[];
}

/** Rows that never change, fetched a page at a time. */
export interface RowSource {
  key: string;
  pageSize: number;
  fetch: (start: number, count: number, signal: AbortSignal) => Promise<Page>;
}

export function versionRowSource(
  project: string,
  version: Version,
  view?: string,
): RowSource {
  const path = { project, version: version.id };
  return {
    // A purge is the one thing that changes a version: it takes a column away.
    key: [project, version.id, version.columns.length, view].join("/"),
    pageSize: pageSize(version),
    async fetch(start, count, signal) {
      const query = { start, count, view };
      const { total, positions, cells } = await call(
        api.GET("/api/projects/{project}/versions/{version}/rows", {
          params: { path, query },
          signal,
        }),
      );
      const rows = cells.map((row, index) => ({
        position: positions[index] ?? start + index,
        cells: row,
      }));
      return { total, columns: version.columns, rows };
    },
  };
}

export const pageQuery = (rowSource: RowSource, page: number) =>
  queryOptions({
    queryKey: ["rows", rowSource.key, page],
    meta: { showsError: true },
    queryFn: ({ signal }) =>
      rowSource.fetch(page * rowSource.pageSize, rowSource.pageSize, signal),
    staleTime: Infinity,
    gcTime: 20_000,
    structuralSharing: false,
  });

/** Any rows, on screen or not. */
export async function fetchRows(
  rowSource: RowSource,
  indexes: number[],
): Promise<Row[]> {
  const pages = new Map<number, Page>();
  const pageOf = (index: number): number =>
    Math.floor(index / rowSource.pageSize);
  for (const page of new Set(indexes.map(pageOf)))
    pages.set(page, await queryClient.fetchQuery(pageQuery(rowSource, page)));
  return indexes.flatMap(
    (index) => pages.get(pageOf(index))?.rows[index % rowSource.pageSize] ?? [],
  );
}
