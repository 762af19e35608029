import { useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api, call } from "@/api";
import { useProject } from "@/state";
import { DownloadDialog, Notice, Segmented, Spinner } from "@/ui";

type Target = "pandas" | "notebook" | "duckdb" | "pyspark";

const TARGETS: { value: Target; label: string }[] = [
  { value: "pandas", label: "pandas" },
  { value: "notebook", label: "Notebook" },
  { value: "duckdb", label: "DuckDB SQL" },
  { value: "pyspark", label: "PySpark" },
];

/** Shows the code, or the step that the target cannot express, before anything is downloaded. */
export function CodeDialog({ close }: { close: () => void }): ReactNode {
  const project = useProject().id;
  const [target, setTarget] = useState<Target>("pandas");
  const to = target === "notebook" ? "pandas" : target;
  const { data, error } = useQuery({
    queryKey: ["code", project, to],
    meta: { showsError: true },
    queryFn: () =>
      call(
        api.GET("/api/projects/{project}/script/export", {
          params: { path: { project }, query: { to } },
          parseAs: "text",
        }),
      ),
    gcTime: 0,
  });
  return (
    <DownloadDialog
      title="Export as code"
      description="Every step since the upload, with its checks, for use without Reins."
      width="lg"
      url={`/api/projects/${project}/script/export?to=${target}`}
      ready={Boolean(data)}
      close={close}
    >
      <div className="flex flex-col items-start gap-3">
        <Segmented
          label="Language"
          options={TARGETS}
          value={target}
          onChange={setTarget}
        />
        {error && <Notice tone="bad">{error.message}</Notice>}
        {!error && !data && <Spinner />}
        {data && (
          <pre
            tabIndex={0}
            role="region"
            aria-label="Code"
            className="h-80 w-full overflow-auto rounded-lg border bg-canvas p-3 font-mono text-sm"
          >
            {data}
          </pre>
        )}
      </div>
    </DownloadDialog>
  );
}
