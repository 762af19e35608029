import { FileUp, ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/api";
import { useChange, useProject } from "@/state";
import { Button, count, Dialog, openDialog } from "@/ui";
import { openReplay } from "./ReplayDialog";
import { importScript, useLibrary } from "./useLibrary";

export function openScriptPicker(): void {
  openDialog((close) => <ScriptPicker close={close} />);
}

function ScriptPicker({ close }: { close: () => void }): ReactNode {
  const scripts = useLibrary();
  const { change } = useChange();
  const waiting = useProject().script;
  /** After steps that wait, it is one more of them. Otherwise it meets the tables as they are. */
  async function load(script: string): Promise<void> {
    if (!waiting || waiting.ran || !waiting.steps.length) {
      close();
      return openReplay({ kind: "saved", script });
    }
    if (
      await change((path) =>
        api.POST("/api/projects/{project}/script/load", {
          params: { path },
          body: { script },
        }),
      )
    )
      close();
  }
  return (
    <Dialog
      title="Open a saved script"
      description="You see how it fits the tables before it runs."
      width="sm"
      onClose={close}
      footer={
        <Button icon={FileUp} onClick={importScript}>
          Import a script
        </Button>
      }
    >
      {scripts?.length === 0 && (
        <p className="text-muted">No script has been saved yet.</p>
      )}
      {scripts?.map(({ id, name, steps }) => (
        <button
          key={id}
          type="button"
          className="option w-full text-left hover:bg-hover focus-visible:bg-hover"
          onClick={() => load(id)}
        >
          <ScrollText />
          <span className="grow truncate">{name}</span>
          <span className="shrink-0 text-sm text-faint">
            {count(steps.length, "step")}
          </span>
        </button>
      ))}
    </Dialog>
  );
}
