import { api, withFiles, type ProjectState } from "@/api";
import {
  showResult,
  useChange,
  useChat,
  useProject,
  useScript,
  useSync,
} from "@/state";
import { askName, describeFiles, pickFiles, toast } from "@/ui";
import { readCode } from "./code";
import { askForDatabase } from "./DatabaseDialog";

interface Tables {
  upload: (files: File[]) => void;
  pick: () => void;
  askForDatabase: () => void;
  addBlank: () => void;
  askNewName: (name: string) => void;
  remove: (name: string) => void;
}

export function useTables(): Tables {
  const { tables } = useProject();
  const script = useScript();
  const { change } = useChange();
  const chat = useChat();

  function showNew(state: ProjectState | undefined): void {
    const added = state?.tables.find(
      ({ id }) => !tables.some((known) => known.id === id),
    );
    if (added) showResult(added.table);
  }

  /** Code goes to the chat, once the tables that came with it are there. */
  async function upload(files: File[]): Promise<void> {
    const codes = await Promise.all(files.map(readCode));
    const tables = files.filter((_, at) => codes[at] === undefined);
    if (tables.length) await uploadTables(tables);
    const code = codes.find((text) => text !== undefined);
    if (code !== undefined) chat.send(code);
  }

  async function uploadTables(files: File[]): Promise<void> {
    useSync.setState({ uploading: describeFiles(files) });
    showNew(
      await change((path) =>
        api.POST("/api/projects/{project}/files", {
          params: { path },
          ...withFiles(files),
        }),
      ),
    );
    useSync.setState({ uploading: undefined });
  }

  /** A step, so that a saved script renames it too. Alone in the script, it runs at once. */
  async function rename(table: string, into: string): Promise<void> {
    if (into === table) return;
    const step = { op: "rename_table", tables: [table], into };
    const added = (await script.edit({ action: "add", step }))?.script;
    if (added?.steps.length === 1 && !added.problems.length) script.run();
  }

  async function remove(name: string): Promise<void> {
    const removed = await change((path) =>
      api.DELETE("/api/projects/{project}/tables/{name}", {
        params: { path: { ...path, name } },
      }),
    );
    if (removed) toast(`Removed ${name}. Undo brings it back.`, "neutral");
  }

  return {
    upload,
    remove,
    askNewName: (table) =>
      askName({
        title: `Rename ${table}`,
        action: "Rename",
        initial: table,
        onName: (name) => rename(table, name),
      }),
    pick: () => pickFiles(upload),
    askForDatabase: () =>
      askForDatabase(async (body) => {
        const state = await change((path) =>
          api.POST("/api/projects/{project}/database", {
            params: { path },
            body,
          }),
        );
        showNew(state);
        return state !== undefined;
      }),
    addBlank: () =>
      change((path) =>
        api.POST("/api/projects/{project}/tables", {
          params: { path },
          body: {},
        }),
      ).then(showNew),
  };
}
