import { useEffect } from "react";
import { create } from "zustand";
import { queryClient } from "./client";
import { refreshProject } from "./project";
import type { Schemas } from "./types";

interface Live {
  connected: boolean;
  /** How far the work in hand, or the preview, has come since the project last changed. */
  stage?: string;
}

export const useLive = create<Live>(() => ({ connected: true }));

const RECONNECT_MS = 1000;

function receive(project: string, event: Schemas["Event"]): void {
  useLive.setState({ stage: event.type === "stage" ? event.text : undefined });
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
        if (!useLive.getState().connected) void queryClient.invalidateQueries();
        useLive.setState({ connected: true });
      };
      source.onerror = () => {
        disconnect();
        useLive.setState({ connected: false });
        void refreshProject(project);
        retry = window.setTimeout(connect, RECONNECT_MS);
      };
    };
    connect();
    document.addEventListener("visibilitychange", connect);
    return () => {
      document.removeEventListener("visibilitychange", connect);
      disconnect();
      useLive.setState({ connected: true }, true);
    };
  }, [project]);
}
