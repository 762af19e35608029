import { CircleDot } from "lucide-react";
import type { ReactNode } from "react";
import { useProject } from "@/state";
import { Badge, Button, Tooltip } from "@/ui";
import { useRecording } from "./useRecording";

export function RecordButton(): ReactNode {
  const { recording, tables } = useProject();
  const { start, pending } = useRecording();
  if (recording)
    return (
      <Badge tone="bad" icon={CircleDot} className="ml-2">
        Recording
      </Badge>
    );
  return (
    <Tooltip text="Edit the table, and Reins writes the script">
      <Button
        className="ml-1"
        disabled={!tables.length || pending}
        onClick={start}
      >
        <CircleDot className="text-bad" /> Record
      </Button>
    </Tooltip>
  );
}
