import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api, call, type Version } from "@/api";
import { pageSize } from "@/api/columns";
import { useProject } from "@/state";
import type { Term } from "./completion";
import { suggestRequests } from "./ideas";

const LONGEST_VALUE = 60;

/** The names and values that a request may mention, and requests to start from. */
export function useVocabulary(version: Version | undefined): {
  terms: Term[];
  ideas: string[];
} {
  const { id: project, tables } = useProject();
  const { data } = useQuery({
    queryKey: ["first-rows", project, version?.id, version?.columns.length],
    queryFn: version
      ? async ({ signal }) => {
          const params = {
            path: { project, version: version.id },
            query: { start: 0, count: pageSize(version) * 2 },
          };
          const { cells } = await call(
            api.GET("/api/projects/{project}/versions/{version}/rows", {
              params,
              signal,
            }),
          );
          return { version, cells };
        }
      : skipToken,
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  });
  return useMemo(() => {
    if (!data) return { terms: [], ideas: [] };
    const { version, cells } = data;
    const others = tables.filter(({ table }) => table !== version.table);
    const values = version.columns.flatMap(({ name, kind }, index) => {
      const texts =
        kind === "text"
          ? new Set(cells.flatMap((row) => row[index]?.trim() ?? []))
          : [];
      return [...texts]
        .filter((text) => text.length <= LONGEST_VALUE)
        .map((text) => ({ text, detail: `in ${name}` }));
    });
    const terms = [
      ...version.columns.map(({ name }) => ({ text: name, detail: "column" })),
      ...tables.map(({ table }) => ({ text: table, detail: "table" })),
      ...others.flatMap(({ table, columns }) =>
        columns.map(({ name }) => ({
          text: name,
          detail: `column of ${table}`,
        })),
      ),
      ...values,
    ];
    return { terms, ideas: suggestRequests(version, cells, others) };
  }, [data, tables]);
}
