import { queryOptions } from "@tanstack/react-query";
import { createContext, use, useCallback, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import {
  api,
  call,
  queryClient,
  RequestError,
  showError,
  type ProjectState,
  type Reply,
} from "@/api";
import { dismissError } from "@/ui";
import { pinTable } from "./screen";
import { useSync } from "./sync";

const projectKey = (project: string): string[] => ["project", project];

function getCachedProject(project: string): ProjectState | undefined {
  return queryClient.getQueryData(projectKey(project));
}

/** Replies may arrive out of order, so the higher revision wins. */
function pickNewest(state: ProjectState): ProjectState {
  const known = getCachedProject(state.id);
  return known && known.revision > state.revision ? known : state;
}

export function cacheProject(state: ProjectState): ProjectState {
  queryClient.setQueryData(projectKey(state.id), pickNewest(state));
  return state;
}

export function isGone(error: Error | null): boolean {
  return error instanceof RequestError && error.code === "not_found";
}

export const projectQuery = (project: string) =>
  queryOptions({
    queryKey: projectKey(project),
    meta: {
      showsError: (error) => !getCachedProject(project) || isGone(error),
    },
    queryFn: async () =>
      pickNewest(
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
  if (!getCachedProject(project))
    await queryClient.prefetchQuery(projectQuery(project));
  if (revision > (getCachedProject(project)?.revision ?? -1))
    await queryClient.invalidateQueries({ queryKey: projectKey(project) });
}

export const ProjectContext = createContext<ProjectState | null>(null);

/** The open project. */
export function useProject(): ProjectState {
  const project = use(ProjectContext);
  if (!project) throw new Error("No project is open.");
  return project;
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
      pinTable(false);
      setRunning((n) => n + 1);
      try {
        await useSync.getState().lastEdit;
        return cacheProject(await call(send({ project })));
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

/** Goes to the project that a request makes. */
export async function openNewProject(
  reply: Reply<ProjectState>,
): Promise<void> {
  try {
    navigate(`/projects/${cacheProject(await call(reply)).id}`);
  } catch (error) {
    showError(error);
  }
}
