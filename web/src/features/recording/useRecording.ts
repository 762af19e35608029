import { api } from "@/api";
import { showTable, useChange, useScreen } from "@/state";

interface Recording {
  start: () => void;
  stop: (then: "learn" | "keep" | "discard") => void;
  pending: boolean;
}

export function useRecording(): Recording {
  const { change, pending } = useChange();
  return {
    start() {
      showTable(useScreen.getState().table);
      void change((path) =>
        api.POST("/api/projects/{project}/recording/start", {
          params: { path },
        }),
      );
    },
    stop: (then) =>
      change((path) =>
        api.POST("/api/projects/{project}/recording/stop", {
          params: { path },
          body: { then },
        }),
      ),
    pending,
  };
}
