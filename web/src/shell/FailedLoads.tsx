import { notifyManager, type Query } from "@tanstack/react-query";
import { useSyncExternalStore, type ReactNode } from "react";
import { queryClient, RequestError } from "@/api";
import { useSync } from "@/state";
import { Button, Notice } from "@/ui";

const cache = queryClient.getQueryCache();

function subscribe(changed: () => void): () => void {
  return cache.subscribe(notifyManager.batchCalls(changed));
}

function isUnreported(query: Query): boolean {
  const { error, fetchStatus } = query.state;
  if (!error || fetchStatus !== "idle" || !query.isActive()) return false;
  const code = error instanceof RequestError ? error.code : undefined;
  // The newer script's reply is on its way.
  if (code === "superseded") return false;
  // A banner tells of a lost connection, and everything is loaded again when it is back.
  if (code === "offline" && !useSync.getState().connected) return false;
  const { showsError = false } = query.meta ?? {};
  return !(typeof showsError === "function" ? showsError(error) : showsError);
}

/** Says that something on screen could not be loaded, for as long as that is so. */
export function FailedLoads(): ReactNode {
  useSync((sync) => sync.connected);
  const message = useSyncExternalStore(
    subscribe,
    () => cache.getAll().find(isUnreported)?.state.error?.message,
  );
  if (message === undefined) return null;
  const retry = (): void =>
    void queryClient.refetchQueries({ predicate: isUnreported });
  return (
    <Notice
      tone="bad"
      className="pointer-events-auto max-w-xl shadow-float"
      actions={
        <Button size="sm" onClick={retry}>
          Try again
        </Button>
      }
    >
      Part of this page could not be loaded. {message}
    </Notice>
  );
}
