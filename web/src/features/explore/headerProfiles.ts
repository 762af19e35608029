import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { api, call, type Schemas, type Version } from "@/api";
import type { GridExtension, HeaderArea } from "@/plugins";
import { openPanel, useProject } from "@/state";
import { useDebounced } from "@/ui";
import { drawProfile } from "./drawProfile";

type Profile = Schemas["Profile"];

/** Columns are profiled as they scroll into sight, this many at a time. */
const BATCH = 12;
const MOST_BATCHES = 8;

export function useHeaderProfiles(shown: Version): GridExtension["header"] {
  const project = useProject().id;
  const version = useDebounced(shown, 200);
  const [batches, setBatches] = useState([0]);
  const { data: profiles } = useQuery({
    // A purge takes a column out of a version, and profiles are known by position.
    queryKey: [
      "profiles",
      project,
      version.id,
      version.columns.length,
      batches,
    ],
    queryFn: async ({ signal }) => {
      const found = new Map<string, Profile>();
      for (const first of batches) {
        const params = {
          path: { project, version: version.id },
          query: { first, count: BATCH },
        };
        const batch = await call(
          api.GET("/api/projects/{project}/versions/{version}/profiles", {
            params,
            signal,
          }),
        );
        batch.forEach((profile, index) =>
          found.set(version.columns[first + index]?.name ?? "", profile),
        );
      }
      return found;
    },
    staleTime: Infinity,
    placeholderData: keepPreviousData,
  });
  return useMemo(() => {
    function draw(area: HeaderArea): void {
      const profile = profiles?.get(area.column);
      if (profile) drawProfile(area, profile);
      const index = version.columns.findIndex(
        ({ name }) => name === area.column,
      );
      const first = index - (index % BATCH);
      if (index >= 0 && !batches.includes(first))
        setBatches((known) =>
          known.includes(first)
            ? known
            : [...known, first].slice(-MOST_BATCHES),
        );
    }
    return {
      height: 38,
      draw,
      onClick: (column) => openPanel("explore", column),
    };
  }, [profiles, version, batches]);
}
