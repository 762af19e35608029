import { notifyManager } from "@tanstack/react-query";
import { api, call, RequestError, type Edit, type ProjectState } from "@/api";
import { dismissError } from "@/ui";
import { cacheProject, refreshProject } from "./project";
import { pinTable } from "./screen";
import { useSync } from "./sync";

// The grid shows typed cells at once, so nothing else says that they are not stored yet.
addEventListener("beforeunload", (event) => {
  if (useSync.getState().lastEdit) event.preventDefault();
});

/** The project as it was when the rows that are edited were shown. */
export type Shown = Pick<ProjectState, "id" | "head" | "revision">;

/** The head that was shown, moved on by this tab's own edits since. The server catches up with any other change. */
function headAfter(shown: Shown): number {
  const later = useSync
    .getState()
    .ownMoves.filter(
      ({ project, revision }) =>
        project === shown.id && revision > shown.revision,
    );
  return later.reduce(
    (head, { from, to }) => (from === head ? to : head),
    shown.head,
  );
}

async function postEdits(
  shown: Shown,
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
    dismissError();
    if (!shiftsRows && state.parent === head)
      useSync.setState(({ ownMoves }) => ({
        ownMoves: [
          ...ownMoves.slice(-500),
          { project, revision: state.revision, from: head, to: state.head },
        ],
      }));
    return cacheProject(state);
  } catch (error) {
    if (error instanceof RequestError && error.code === "stale")
      void refreshProject(project);
    throw error;
  }
}

/**
 * Sends grid edits as one undo step. Edits typed faster than the server answers go one after
 * another, also after an undo. One that `shiftsRows` leaves those behind it to the
 * server, which finds where their rows have gone.
 */
export function sendEdits(
  shown: Shown,
  edits: Edit[],
  shiftsRows: boolean,
): Promise<ProjectState> {
  pinTable(true);
  return sendInTurn(() => postEdits(shown, edits, shiftsRows));
}

/** Sends a change of the tables once the one before it has been answered. */
export function sendInTurn(
  send: () => Promise<ProjectState>,
): Promise<ProjectState> {
  const sent = Promise.resolve(useSync.getState().lastEdit).then(send, send);
  const finish = (): void => {
    if (useSync.getState().lastEdit === sent)
      useSync.setState({ lastEdit: undefined });
    // Not before the page has heard of the new version.
    notifyManager.schedule(() =>
      useSync.setState(({ lastEdit }) => ({ saving: Boolean(lastEdit) })),
    );
  };
  useSync.setState({ lastEdit: sent, saving: true });
  sent.then(finish, finish);
  return sent;
}
