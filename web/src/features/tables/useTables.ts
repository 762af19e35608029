import { create } from "zustand";
import {
  api,
  useChange,
  useProject,
  withFiles,
  type ProjectState,
} from "@/api";
import { showTable } from "@/shell";
import { count, pickFiles, toast } from "@/ui";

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
  remove: (name: string) => void;
}

export function useTables(): Tables {
  const { tables } = useProject();
  const { change } = useChange();

  function showNew(state: ProjectState | undefined): void {
    const added = state?.tables.find(
      ({ id }) => !tables.some((known) => known.id === id),
    );
    if (added) showTable(added.table);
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
