import {
  api,
  type ProjectState,
  type Schemas,
  type Version,
  type View,
} from "@/api";
import { useChange, useProject, useScreen, type TableProps } from "@/state";

interface Steps {
  /** Adds a script's steps and lists to the waiting script. */
  add: (source: unknown) => Promise<ProjectState | undefined>;
  fromView: (
    view: View,
    then: Schemas["ViewAction"],
  ) => Promise<ProjectState | undefined>;
  pending: boolean;
}

export function useSteps({ id: version }: Version): Steps {
  const { change, pending } = useChange();
  return {
    add: (source) =>
      change((path) =>
        api.POST("/api/projects/{project}/script/steps", {
          params: { path },
          body: { source },
        }),
      ),
    fromView: (view, then) =>
      change((path) =>
        api.POST("/api/projects/{project}/versions/{version}/view/steps", {
          params: { path: { ...path, version } },
          body: { view, then },
        }),
      ),
    pending,
  };
}

/** Whether a new step would start from the table that is shown: it would not from an earlier version. */
export function useTakesSteps({ current }: TableProps): boolean {
  const { recording } = useProject();
  const chosen = useScreen((screen) => screen.version);
  return !recording && (current || !chosen);
}
