import { skipToken, useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { create } from "zustand";
import { api, call, useProject, type Schemas, type Version } from "@/api";
import { isWaiting } from "@/features/script/usePreview";
import { useScript } from "@/features/script/useScript";
import { useScreen, type TableProps } from "@/shell";

export const FILL_SHORTCUT = "Mod+E";

/** The column that is being filled in by example. */
interface Subject {
  project: string;
  table: string;
  column: string;
  /** The person asked for a suggestion, so they are also told when there is none. */
  asked: boolean;
}

const useSubject = create<Subject | undefined>(() => undefined);

/** Columns whose suggestion was turned down get another only on request. */
const declined = new Set<string>();

function key({ project, table, column }: Subject): string {
  return JSON.stringify([project, table, column]);
}

export function suggestFor(
  project: string,
  { table }: Version,
  column: string,
): void {
  const subject = { project, table, column, asked: true };
  declined.delete(key(subject));
  useSubject.setState(subject, true);
}

export function decline(): void {
  const subject = useSubject.getState();
  if (subject) declined.add(key(subject));
  useSubject.setState(undefined, true);
}

/** Takes up a column when a blank of it is typed into. Other edits are no examples. */
export function useFollowEdits({ version, current }: TableProps): void {
  const project = useProject().id;
  const last = useRef(version);
  useEffect(() => {
    const before = last.current;
    last.current = version;
    const { filled: column } = useScreen.getState();
    const edited = before.id !== version.id && before.table === version.table;
    if (!edited || !current || !column) return;
    useScreen.setState({ filled: undefined });
    const subject = { project, table: version.table, column, asked: false };
    const known = useSubject.getState();
    if (!declined.has(key(subject)) && (!known || key(known) !== key(subject)))
      useSubject.setState(subject, true);
  }, [project, version, current]);
}

export type Found = Extract<Schemas["ColumnSuggestion"], { type: "found" }>;

interface Suggestion {
  column?: string;
  found?: Found;
  /** Why there is none, for a person who asked. */
  message?: string;
  accept: () => void;
  accepting: boolean;
}

export function useSuggestion(table: TableProps | undefined): Suggestion {
  const project = useProject();
  const { edit, run, pending } = useScript();
  const chosen = useSubject();
  const version = table?.current ? table.version : undefined;
  const applies =
    chosen?.project === project.id &&
    chosen.table === version?.table &&
    version.columns.some(({ name }) => name === chosen.column) &&
    !project.recording &&
    !isWaiting(project);
  const subject = applies ? chosen : undefined;
  const { data, error } = useQuery({
    queryKey: [
      "formula",
      project.id,
      version?.id,
      subject?.column,
      subject?.asked,
    ],
    staleTime: Infinity,
    // The banner has it for a person who asked, and nobody else expects a suggestion.
    meta: { showsError: true },
    queryFn:
      version && subject
        ? ({ signal }) =>
            call(
              api.GET("/api/projects/{project}/versions/{version}/formula", {
                params: {
                  path: { project: project.id, version: version.id },
                  query: { column: subject.column, asked: subject.asked },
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
    decline();
    run();
  }

  return {
    column: subject?.column,
    found,
    message: subject?.asked ? nothing?.message : undefined,
    accept,
    accepting: pending,
  };
}
