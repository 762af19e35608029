import { Download } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Button, Dialog, download } from "@/ui";

type Props = Pick<
  ComponentProps<typeof Dialog>,
  "title" | "description" | "width" | "children"
> & { url: string; ready: boolean; close: () => void };

/** Shows what a file will hold, and downloads it. */
export function DownloadDialog({
  url,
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
        <>
          <Button onClick={close}>Cancel</Button>
          <Button
            type="submit"
            variant="primary"
            icon={Download}
            disabled={!ready}
          >
            Download
          </Button>
        </>
      }
    />
  );
}
