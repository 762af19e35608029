import { Download } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Dialog, SubmitOrCancel } from "./Dialog";
import { download } from "./files";

type Props = Pick<
  ComponentProps<typeof Dialog>,
  "title" | "description" | "width" | "children"
> & { url: string; action?: string; ready: boolean; close: () => void };

/** Shows what a file will hold, and downloads it. */
export function DownloadDialog({
  url,
  action = "Download",
  ready,
  close,
  ...dialog
}: Props): ReactNode {
  return (
    <Dialog
      {...dialog}
      onClose={close}
      onSubmit={() => {
        download(url);
        close();
      }}
      footer={
        <SubmitOrCancel onCancel={close} icon={Download} disabled={!ready}>
          {action}
        </SubmitOrCancel>
      }
    />
  );
}
