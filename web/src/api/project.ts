import { notifyManager, queryOptions } from "@tanstack/react-query";
import { createContext, use, useCallback, useState } from "react";
import { create } from "zustand";
import {
  api,
  call,
  queryClient,
  RequestError,
  showError,
  type Reply,
} from "./client";
import { setStaying } from "@/shell/screen";
import { dismissError } from "@/ui/toasts";
import type { Edit, ProjectState } from "./types";

const keyOf = (project: string): string[] => ["project", project];

function cached(project: string): ProjectState | undefined {
  return queryClient.getQueryData(keyOf(project));
}

/** Replies may arrive out of order, so the higher revision wins. */
function newest(state: ProjectState): ProjectState {
  const known = cached(state.id);
  return known && known.revision > state.revision ? known : state;
}

export function remember(state: ProjectState): ProjectState {
  queryClient.setQueryData(keyOf(state.id), newest(state));
  return state;
}

export function isGone(error: Error | null): boolean {
  return error instanceof RequestError && error.code === "not_found";
}

export const projectQuery = (project: string) =>
  queryOptions({
    queryKey: keyOf(project),
    meta: { showsError: (error) => !cached(project) || isGone(error) },
    queryFn: async () =>
      newest(
        await call(
          api.GET("/api/projects/{project}", { params: { path: { project } } }),
        ),
      ),
  });

export async function refreshProject(
  project: string,
  revision = Infinity,
): Promise<void> {
  // A first load that is under way would not be started again, and may be older than `revision`.
  if (!cached(project)) await queryClient.prefetchQuery(projectQuery(project));
  if (revision > (cached(project)?.revision ?? -1))
    await queryClient.invalidateQueries({ queryKey: keyOf(project) });
}

export const ProjectContext = createContext<ProjectState | null>(null);

/** The open project. */
export function useProject(): ProjectState {
  const project = use(ProjectContext);
  if (!project) throw new Error("No project is open.");
  return project;
}

/** The reply to the last grid edit that is still on its way. */
let lastEdit: Promise<ProjectState> | undefined;

/** Whether there is one, so that the versions on hand lack something that the grid shows. */
export const useSaving = create<boolean>(() => false);

// The grid shows typed cells at once, so nothing else says that they are not stored yet.
globalThis.addEventListener?.("beforeunload", (event) => {
  if (lastEdit) event.preventDefault();
});

/** How this tab's latest edits moved the head, if they left every row in its place. */
let ownMoves: {
  project: string;
  revision: number;
  from: number;
  to: number;
}[] = [];

/** The head that was shown, moved on by this tab's own edits since. Anyone else's change makes it stale. */
function headAfter(shown: ProjectState): number {
  const later = ownMoves.filter(
    ({ project, revision }) =>
      project === shown.id && revision > shown.revision,
  );
  return later.reduce(
    (head, { from, to }) => (from === head ? to : head),
    shown.head,
  );
}

async function postEdits(
  shown: ProjectState,
  edits: Edit[],
  shiftsRows: boolean,
): Promise<ProjectState> {
  const [project, head] = [shown.id, headAfter(shown)];
  try {
    const state = await call(
      api.POST("/api/projects/{project}/edits", {
        params: { path: { project } },
        body: { head, edits },
      }),
    );
    if (!shiftsRows)
      ownMoves = [
        ...ownMoves.slice(-500),
        { project, revision: state.revision, from: head, to: state.head },
      ];
    return remember(state);
  } catch (error) {
    if (error instanceof RequestError && error.code === "stale")
      void refreshProject(project);
    throw error;
  }
}

/**
 * Sends grid edits as one undo step. Edits typed faster than the server answers go one after
 * another, and when one is refused, so are those behind it. After one that `shiftsRows`, so are
 * those made on the rows as they stood before.
 */
export function sendEdits(
  shown: ProjectState,
  edits: Edit[],
  shiftsRows: boolean,
): Promise<ProjectState> {
  setStaying(true);
  const sent = Promise.resolve(lastEdit).then(() =>
    postEdits(shown, edits, shiftsRows),
  );
  const settled = (): void => {
    if (lastEdit === sent) lastEdit = undefined;
    // Not before the page has heard of the new version.
    notifyManager.schedule(() => useSaving.setState(Boolean(lastEdit), true));
  };
  lastEdit = sent;
  useSaving.setState(true, true);
  sent.then(settled, settled);
  return sent;
}

type Send = (path: { project: string }) => Reply<ProjectState>;

interface Changer {
  /** Resolves to the new state, or to nothing once the error has been shown. */
  change: (
    send: Send,
    onError?: (error: Error) => void,
  ) => Promise<ProjectState | undefined>;
  pending: boolean;
}

/** Calls a route that changes the open project, and shows its result everywhere. */
export function useChange(): Changer {
  const project = useProject().id;
  const [running, setRunning] = useState(0);
  const change = useCallback<Changer["change"]>(
    async (send, onError = showError) => {
      dismissError();
      setStaying(false);
      setRunning((n) => n + 1);
      try {
        await lastEdit;
        return remember(await call(send({ project })));
      } catch (error) {
        onError(error as Error);
        return undefined;
      } finally {
        setRunning((n) => n - 1);
      }
    },
    [project],
  );
  return { change, pending: running > 0 };
}
