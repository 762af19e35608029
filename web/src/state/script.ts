import { api, type ProjectState, type Schemas } from "@/api";
import { useChange } from "./project";
import { showResult, useScreen } from "./screen";

export type ScriptEdit = Schemas["ScriptEdit"];

interface Script {
  /** Resolves to the new state, or to nothing once the error has been shown or given to `onError`. */
  edit: (
    edit: ScriptEdit,
    onError?: (error: Error) => void,
  ) => Promise<ProjectState | undefined>;
  run: () => void;
  pending: boolean;
}

export function useScript(): Script {
  const { change, pending } = useChange();

  async function run(): Promise<void> {
    const state = await change((path) =>
      api.POST("/api/projects/{project}/script/run", { params: { path } }),
    );
    const ran = state?.messages.findLast(
      ({ body }) => body.type === "ran",
    )?.body;
    if (ran?.type !== "ran") return;
    const written = ran.versions.flatMap(
      ({ id }) =>
        state?.tables.find((version) => version.id === id)?.table ?? [],
    );
    const { table } = useScreen.getState();
    showResult(
      table && written.includes(table) ? table : (written.at(-1) ?? table),
    );
  }

  return {
    edit: (body, onError) =>
      change(
        (path) =>
          api.POST("/api/projects/{project}/script/edits", {
            params: { path },
            body,
          }),
        onError,
      ),
    run,
    pending,
  };
}
