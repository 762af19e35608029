import { api, withFiles } from "@/api";
import { useChange } from "@/state";
import { pickFiles } from "@/ui";

/** Lets the person pick files for the project, and calls `then` once they are in it. */
export function useAddFiles(): (then?: () => void) => void {
  const { change } = useChange();
  return (then) =>
    pickFiles(async (files) => {
      const state = await change((path) =>
        api.POST("/api/projects/{project}/files", {
          params: { path },
          ...withFiles(files),
        }),
      );
      if (state) then?.();
    });
}
