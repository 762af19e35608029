import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, call } from "@/api";
import { useProject } from "@/state";
import { DownloadDialog, Notice } from "@/ui";

/** Says which original data the report will hold, before it is made. */
export function ReportDialog({ close }: { close: () => void }): ReactNode {
  const project = useProject().id;
  const { data, error } = useQuery({
    queryKey: ["report", project],
    meta: { showsError: true },
    queryFn: () =>
      call(
        api.GET("/api/projects/{project}/report/contents", {
          params: { path: { project } },
        }),
      ),
    gcTime: 0,
  });
  return (
    <DownloadDialog
      title="Report of this work"
      description="One page with the inputs, every step and its effect, and the checks."
      width="sm"
      url={`/api/projects/${project}/report`}
      ready={Boolean(data)}
      close={close}
    >
      {error && <Notice tone="bad">{error.message}</Notice>}
      {data && (
        <div className="flex flex-col gap-3">
          <p>
            It holds the names of your files, tables and columns, and no rows.
            {data.length > 0 && " It also quotes:"}
          </p>
          <ul className="max-h-60 divide-y overflow-auto rounded-lg border empty:hidden">
            {data.map((text) => (
              <li key={text} className="px-2.5 py-1.5 wrap-anywhere">
                {text}
              </li>
            ))}
          </ul>
        </div>
      )}
    </DownloadDialog>
  );
}
