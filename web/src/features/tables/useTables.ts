import { create } from "zustand";
import {
  api,
  useChange,
  useProject,
  withFiles,
  type ProjectState,
} from "@/api";
import { useScript } from "@/features/script/useScript";
import { showResult } from "@/shell";
import { askName, count, pickFiles, toast } from "@/ui";

/** What is being read, while an upload is under way. */
export const useUploading = create<string | undefined>(() => undefined);

export function describeFiles(files: File[]): string {
  return files.length === 1 && files[0]
    ? files[0].name
    : count(files.length, "file");
}

interface Tables {
  upload: (files: File[]) => void;
  pick: () => void;
  addBlank: () => void;
  askNewName: (name: string) => void;
  remove: (name: string) => void;
}

export function useTables(): Tables {
  const { tables } = useProject();
  const script = useScript();
  const { change } = useChange();

  function showNew(state: ProjectState | undefined): void {
    const added = state?.tables.find(
      ({ id }) => !tables.some((known) => known.id === id),
    );
    if (added) showResult(added.table);
  }

  async function upload(files: File[]): Promise<void> {
    useUploading.setState(describeFiles(files), true);
    showNew(
      await change((path) =>
        api.POST("/api/projects/{project}/files", {
          params: { path },
          ...withFiles(files),
        }),
      ),
    );
    useUploading.setState(undefined, true);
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
    addBlank: () =>
      change((path) =>
        api.POST("/api/projects/{project}/tables", {
          params: { path },
          body: {},
        }),
      ).then(showNew),
  };
}
