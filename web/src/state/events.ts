import { useEffect } from "react";
import { queryClient, type Schemas } from "@/api";
import { refreshProject } from "./project";
import { useSync } from "./sync";

const RECONNECT_MS = 1000;

function receive(project: string, event: Schemas["Event"]): void {
  useSync.setState({ stage: event.type === "stage" ? event.text : undefined });
  if (event.type === "changed") void refreshProject(project, event.revision);
}

/** Follows what other tabs and slow work do to the project. */
export function useProjectEvents(project: string): void {
  useEffect(() => {
    let source: EventSource | undefined;
    let retry: number | undefined;
    const disconnect = (): void => {
      source?.close();
      clearTimeout(retry);
    };
    const connect = (): void => {
      disconnect();
      // A browser opens six connections to one server at most, so hidden tabs give theirs up.
      if (document.hidden) return;
      source = new EventSource(
        `/api/projects/${encodeURIComponent(project)}/events`,
      );
      source.onmessage = ({ data }: MessageEvent<string>) =>
        receive(project, JSON.parse(data) as Schemas["Event"]);
      source.onopen = () => {
        // Previews and views do not outlive the server.
        if (!useSync.getState().connected) void queryClient.invalidateQueries();
        useSync.setState({ connected: true });
      };
      source.onerror = () => {
        disconnect();
        useSync.setState({ connected: false });
        void refreshProject(project);
        retry = window.setTimeout(connect, RECONNECT_MS);
      };
    };
    connect();
    document.addEventListener("visibilitychange", connect);
    return () => {
      document.removeEventListener("visibilitychange", connect);
      disconnect();
      useSync.setState({ connected: true, stage: undefined });
    };
  }, [project]);
}
