import { api, call, showError } from "@/api";
import { dismissError } from "@/ui";
import { sendInTurn } from "./edits";
import { cacheProject, useChange, useProject } from "./project";
import { showTable, useScreen } from "./screen";

interface HistoryActions {
  undo: () => void;
  redo: () => void;
  /** Resolves to whether it went there. */
  goTo: (change: number, table?: string) => Promise<boolean>;
  /** Makes the steps from that run on, by default from the first, the script. */
  reopen: (change?: number) => void;
}

export function useHistoryActions(): HistoryActions {
  const { change } = useChange();
  const showCurrent = (table = useScreen.getState().table): void =>
    showTable(table);
  const params = { path: { project: useProject().id } };
  // What is typed next must not overtake it, and be undone in its place.
  function move(route: "undo" | "redo"): void {
    dismissError();
    sendInTurn(() =>
      call(api.POST(`/api/projects/{project}/${route}`, { params })).then(
        cacheProject,
      ),
    ).then(() => showCurrent(), showError);
  }
  return {
    undo: () => move("undo"),
    redo: () => move("redo"),
    goTo: (id, table) =>
      change((path) =>
        api.POST("/api/projects/{project}/goto", {
          params: { path },
          body: { change: id },
        }),
      ).then((state) => {
        showCurrent(table);
        return Boolean(state);
      }),
    reopen: (id) =>
      change((path) =>
        api.POST("/api/projects/{project}/history/open", {
          params: { path },
          body: { change: id },
        }),
      ),
  };
}
