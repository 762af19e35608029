import { useQuery } from "@tanstack/react-query";
import {
  api,
  call,
  queryClient,
  showError,
  type ProjectState,
  type Schemas,
} from "@/api";
import { sourceKey, useChange, usePreview, useProject } from "@/state";
import type { Finding } from "./findings";

export type Report = Schemas["CheckReport"];

/** What every answer about checks depends on. */
export function useChecksKey(data: string | undefined): unknown[] {
  const { id, head, script } = useProject();
  return ["checks", id, head, sourceKey(script), data];
}

interface Checks {
  report?: Report;
  loading: boolean;
  judging: boolean;
  error: Error | null;
  rerun: () => void;
}

/** How the script's checks stand, on the project's tables or on test data. */
export function useChecks(data?: string): Checks {
  const { id, script, recording } = useProject();
  const queryKey = useChecksKey(data);
  const fetch = (judge: boolean, again = false): Promise<Report> =>
    call(
      api.GET("/api/projects/{project}/checks", {
        params: { path: { project: id }, query: { data, again, judge } },
      }),
    );
  // The preview and the checks share one trial run, so the checks wait for it.
  const previewing = usePreview().loading;
  const wanted = Boolean(script && !script.problems.length && !recording);
  const query = useQuery({
    queryKey,
    queryFn: () => fetch(false),
    enabled: wanted && !previewing,
    // Test data is only tried in the dialog.
    meta: { showsError: data !== undefined },
    staleTime: Infinity,
    gcTime: 0,
  });
  // The other checks show while a model judges those in free words.
  const judged = useQuery({
    queryKey: [...queryKey, "judged", query.dataUpdatedAt],
    queryFn: () => fetch(true),
    enabled: wanted && Boolean(query.data?.awaits_model),
    meta: { showsError: true },
    staleTime: Infinity,
    gcTime: 0,
  });
  return {
    report: wanted ? (judged.data ?? query.data) : undefined,
    loading: wanted && (query.isPending || query.isFetching),
    judging: judged.isFetching,
    error: query.error ?? judged.error,
    rerun: () =>
      void queryClient
        .fetchQuery({
          queryKey,
          queryFn: () => fetch(false, true),
          staleTime: 0,
        })
        .catch(showError),
  };
}

type Changed = Promise<ProjectState | undefined>;
type OnError = (error: Error) => void;

interface Actions {
  edit: (edit: Schemas["CheckEdit"], onError?: OnError) => Changed;
  /** An automatic check is changed by storing one in its place. */
  reword: (finding: Finding, text: string, onError?: OnError) => Changed;
  toggle: (finding: Finding) => Changed;
  repair: (request: Schemas["RepairRequest"]) => Changed;
  pending: boolean;
}

export function useCheckActions(): Actions {
  const { change, pending } = useChange();
  const edit: Actions["edit"] = (body, onError) =>
    change(
      (path) =>
        api.POST("/api/projects/{project}/checks/edits", {
          params: { path },
          body,
        }),
      onError,
    );
  return {
    edit,
    reword: ({ stored }, text, onError) =>
      edit(
        typeof stored === "number"
          ? { action: "replace", index: stored, text }
          : { action: "add", text },
        onError,
      ),
    toggle: ({ stored, off, sentence }) =>
      edit(
        typeof stored === "number"
          ? { action: "switch", index: stored, off: !off }
          : { action: "add", text: sentence.text, off: true },
      ),
    repair: (body) =>
      change((path) =>
        api.POST("/api/projects/{project}/checks/repairs", {
          params: { path },
          body,
        }),
      ),
    pending,
  };
}
