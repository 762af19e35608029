import { skipToken, useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { api, call, type Schemas, type Version } from "@/api";
import {
  isWaiting,
  useProject,
  useScreen,
  useScript,
  useSession,
  type FillTarget,
  type TableProps,
} from "@/state";

export const FILL_SHORTCUT = "Mod+E";

function toKey({ project, table, column }: FillTarget): string {
  return JSON.stringify([project, table, column]);
}

export function requestFill(
  project: string,
  { table }: Version,
  column: string,
): void {
  const target = { project, table, column, asked: true };
  useSession.setState(({ declinedFills }) => ({
    fillTarget: target,
    declinedFills: declinedFills.filter((other) => other !== toKey(target)),
  }));
}

export function declineFill(): void {
  const { fillTarget, declinedFills } = useSession.getState();
  if (fillTarget)
    useSession.setState({
      fillTarget: undefined,
      declinedFills: [...declinedFills, toKey(fillTarget)],
    });
}

/** Takes up a column when a blank of it is typed into. Other edits are no examples. */
export function useFollowEdits({ version, current }: TableProps): void {
  const project = useProject().id;
  const last = useRef(version);
  useEffect(() => {
    const before = last.current;
    last.current = version;
    const { filledColumn: column } = useScreen.getState();
    const edited = before.id !== version.id && before.table === version.table;
    if (!edited || !current || !column) return;
    useScreen.setState({ filledColumn: undefined });
    const target = { project, table: version.table, column, asked: false };
    const { fillTarget: known, declinedFills } = useSession.getState();
    if (
      !declinedFills.includes(toKey(target)) &&
      (!known || toKey(known) !== toKey(target))
    )
      useSession.setState({ fillTarget: target });
  }, [project, version, current]);
}

type Found = Extract<Schemas["ColumnSuggestion"], { type: "found" }>;

interface Fill {
  column?: string;
  found?: Found;
  /** Why there is none, for a person who asked. */
  message?: string;
  accept: () => void;
  accepting: boolean;
}

export function useFill(table: TableProps | undefined): Fill {
  const project = useProject();
  const { edit, run, pending } = useScript();
  const chosen = useSession((session) => session.fillTarget);
  const version = table?.current ? table.version : undefined;
  const applies =
    chosen?.project === project.id &&
    chosen.table === version?.table &&
    version.columns.some(({ name }) => name === chosen.column) &&
    !project.recording &&
    !isWaiting(project);
  const target = applies ? chosen : undefined;
  const { data, error } = useQuery({
    queryKey: [
      "formula",
      project.id,
      version?.id,
      target?.column,
      target?.asked,
    ],
    staleTime: Infinity,
    // The banner has it for a person who asked, and nobody else expects a suggestion.
    meta: { showsError: true },
    queryFn:
      version && target
        ? ({ signal }) =>
            call(
              api.GET("/api/projects/{project}/versions/{version}/formula", {
                params: {
                  path: { project: project.id, version: version.id },
                  query: { column: target.column, asked: target.asked },
                },
                signal,
              }),
            )
        : skipToken,
  });
  const found = data?.type === "found" ? data : undefined;
  const nothing = data?.type === "nothing" ? data : error;

  async function accept(): Promise<void> {
    if (!found || pending) return;
    if (!(await edit({ action: "add", step: found.step }))) return;
    useSession.setState({ fillTarget: undefined });
    run();
  }

  return {
    column: target?.column,
    found,
    message: target?.asked ? nothing?.message : undefined,
    accept,
    accepting: pending,
  };
}
