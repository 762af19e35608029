import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import { api, call, type Version } from "@/api";
import { usePreview } from "./preview";
import { useProject } from "./project";
import { useScreen } from "./screen";

export interface TableProps {
  /** The version in the grid. */
  version: Version;
  /** False for an earlier version and for a preview. */
  current: boolean;
}

export interface ShownTable extends TableProps {
  mode: "current" | "earlier" | "preview";
  /** The version that the grid marks differences from. */
  against?: string;
}

function useVersion(version: string | undefined): Version | undefined {
  const project = useProject().id;
  const { data } = useQuery({
    queryKey: ["version", project, version],
    queryFn: version
      ? () =>
          call(
            api.GET("/api/projects/{project}/versions/{version}", {
              params: { path: { project, version } },
            }),
          )
      : skipToken,
    staleTime: Infinity,
    placeholderData: keepPreviousData,
  });
  return version ? data : undefined;
}

/** The chosen table. Until one is chosen, the final table of the last run, else the first. */
export function useTableName(): string | undefined {
  const { tables, messages } = useProject();
  const chosen = useScreen((screen) => screen.table);
  const ran = messages.findLast(({ body }) => body.type === "ran")?.body;
  const final = ran?.type === "ran" ? ran.versions.at(-1)?.id : undefined;
  return chosen ?? (tables.find(({ id }) => id === final) ?? tables[0])?.table;
}

/** The version that belongs in the grid: a chosen one, else a preview, else the table as it is. */
export function useShownTable(): ShownTable | undefined {
  const { tables, draft } = useProject();
  const name = useTableName();
  const against = useScreen((screen) => screen.against);
  const hidden = useScreen((screen) => screen.previewHidden);
  const chosen = useVersion(useScreen((screen) => screen.version));
  const drafted = useVersion(draft?.result ?? undefined);
  const { preview } = usePreview();

  if (chosen) {
    const current = tables.some(({ id }) => id === chosen.id);
    return {
      version: chosen,
      current: current && !against,
      mode: current ? "current" : "earlier",
      against,
    };
  }
  if (draft && drafted)
    return { version: drafted, current: false, mode: "preview" };
  const table = tables.find((version) => version.table === name);
  const previews = hidden ? [] : (preview?.tables ?? []);
  const previewed =
    previews.find(({ version }) => version.table === name) ??
    (table ? undefined : previews.at(-1));
  if (previewed)
    return {
      version: previewed.version,
      current: false,
      mode: "preview",
      against: previewed.against ?? undefined,
    };
  const version = table ?? tables[0];
  return version && { version, current: true, mode: "current" };
}
