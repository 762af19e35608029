import { CircleDot, Square } from "lucide-react";
import type { ReactNode } from "react";
import { useProject } from "@/state";
import { Banner, Button, count } from "@/ui";
import { useRecording } from "./useRecording";

export function RecordingBanner(): ReactNode {
  const { recording } = useProject();
  const { stop, pending } = useRecording();
  if (!recording) return null;
  const edits = recording.edits.length;
  const actions = (
    <>
      <Button size="sm" variant="ghost" onClick={() => stop("discard")}>
        {edits ? "Discard edits" : "Cancel"}
      </Button>
      {edits > 0 && (
        <Button size="sm" variant="ghost" onClick={() => stop("keep")}>
          Keep as edits
        </Button>
      )}
      <Button
        size="sm"
        variant="primary"
        icon={Square}
        busy={pending}
        disabled={!edits}
        onClick={() => stop("learn")}
      >
        Stop and write the script
      </Button>
    </>
  );
  return (
    <Banner tone="bad" icon={CircleDot} actions={actions}>
      <b className="font-semibold">Recording</b>
      <span role="status" className="ml-2 text-muted">
        {edits ? count(edits, "edit") : "Edit the table to show what you want"}
      </span>
    </Banner>
  );
}
