import { api } from "@/api";
import { useChange, useProject } from "./project";
import { useSession } from "./session";

interface Discarding {
  discard: () => void;
  /** Brings back the waiting steps that were last discarded, while nothing stands in their way. */
  restore?: () => void;
}

export function useDiscarding(): Discarding {
  const { id: project, head, script } = useProject();
  const { change } = useChange();
  const discarded = useSession((session) => session.discarded);
  const params = { path: { project } };
  async function discard(): Promise<void> {
    const state = await change(() =>
      api.DELETE("/api/projects/{project}/script", { params }),
    );
    if (!state || !script || script.ran) return;
    const { source, revises } = script;
    useSession.setState({
      discarded: { project, head, source, revises: revises ?? undefined },
    });
  }
  async function restore({
    source,
    revises,
  }: NonNullable<typeof discarded>): Promise<void> {
    const reopen = (): Promise<unknown> =>
      change(() =>
        api.POST("/api/projects/{project}/history/open", {
          params,
          body: { change: revises },
        }),
      );
    if (revises !== undefined && !(await reopen())) return;
    if (
      await change(() =>
        api.PUT("/api/projects/{project}/script", { params, body: { source } }),
      )
    )
      useSession.setState({ discarded: undefined });
  }
  const fits =
    !script &&
    discarded?.project === project &&
    (discarded.revises === undefined || discarded.head === head);
  return { discard, restore: fits ? () => restore(discarded) : undefined };
}
