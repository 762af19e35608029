import { useQuery } from "@tanstack/react-query";
import { FileText } from "lucide-react";
import type { ReactNode } from "react";
import { api, call } from "@/api";
import { useProject } from "@/state";
import { count, DownloadDialog, Notice } from "@/ui";

/** Says which original data an archive will hold, before it is made. */
export function ArchiveDialog({ close }: { close: () => void }): ReactNode {
  const project = useProject().id;
  const { data, error } = useQuery({
    queryKey: ["archive", project],
    meta: { showsError: true },
    queryFn: () =>
      call(
        api.GET("/api/projects/{project}/archive/contents", {
          params: { path: { project } },
        }),
      ),
    gcTime: 0,
  });
  return (
    <DownloadDialog
      title="Export as an archive"
      description="One file that opens this whole project in another Reins."
      width="sm"
      url={`/api/projects/${project}/archive`}
      action="Export"
      ready={Boolean(data)}
      close={close}
    >
      {error && <Notice tone="bad">{error.message}</Notice>}
      {data && (
        <div className="flex flex-col gap-3">
          <p>
            It holds {count(data.versions, "version")},{" "}
            {count(data.messages, "message")} and{" "}
            {count(data.files.length, "original file")}.
          </p>
          <ul className="divide-y rounded-lg border empty:hidden">
            {data.files.map((file, index) => (
              <li
                key={index}
                className="flex items-center gap-2 px-2.5 py-1.5 wrap-anywhere"
              >
                <FileText className="text-faint" />
                {file}
              </li>
            ))}
          </ul>
          <Notice tone="warn">
            Rows and columns that you removed are still in it. Purge a column
            first to leave it out.
          </Notice>
        </div>
      )}
    </DownloadDialog>
  );
}
