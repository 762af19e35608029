import { api } from "@/api";
import { useChange } from "./project";
import { showTable, useScreen } from "./screen";

interface HistoryActions {
  undo: () => void;
  redo: () => void;
  goTo: (change: number, table?: string) => void;
  /** Makes the steps from that run on, by default from the first, the script. */
  reopen: (change?: number) => void;
}

export function useHistoryActions(): HistoryActions {
  const { change } = useChange();
  const showCurrent = (table = useScreen.getState().table): void =>
    showTable(table);
  return {
    undo: () =>
      change((path) =>
        api.POST("/api/projects/{project}/undo", { params: { path } }),
      ).then(() => showCurrent()),
    redo: () =>
      change((path) =>
        api.POST("/api/projects/{project}/redo", { params: { path } }),
      ).then(() => showCurrent()),
    goTo: (id, table) =>
      change((path) =>
        api.POST("/api/projects/{project}/goto", {
          params: { path },
          body: { change: id },
        }),
      ).then(() => showCurrent(table)),
    reopen: (id) =>
      change((path) =>
        api.POST("/api/projects/{project}/history/open", {
          params: { path },
          body: { change: id },
        }),
      ),
  };
}
