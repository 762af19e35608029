import { useQuery } from "@tanstack/react-query";
import {
  api,
  call,
  queryClient,
  showError,
  withFiles,
  type Schemas,
} from "@/api";
import { pickFiles } from "@/ui";

export type SavedScript = Schemas["SavedScript"];

export function useLibrary(): SavedScript[] | undefined {
  return useQuery({
    queryKey: ["scripts"],
    queryFn: () => call(api.GET("/api/scripts")),
  }).data;
}

export function refreshLibrary(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ["scripts"] });
}

export function importScript(): void {
  pickFiles(
    (files) =>
      call(api.POST("/api/scripts/import", withFiles(files))).then(
        refreshLibrary,
        showError,
      ),
    { accept: ".toml", multiple: false },
  );
}
