import { Download, FileUp, Play, ScrollText, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api, call, showError, withFiles } from "@/api";
import { openNewProject } from "@/state";
import {
  Button,
  confirm,
  download,
  EmptyState,
  FileDrop,
  formatTimeAgo,
  IconButton,
  pickFiles,
} from "@/ui";
import {
  importScript,
  refreshLibrary,
  useLibrary,
  type SavedScript,
} from "./useLibrary";

const SHOWN_STEPS = 8;

export function Library(): ReactNode {
  const scripts = useLibrary();
  const importButton = (
    <Button icon={FileUp} onClick={importScript}>
      Import a script
    </Button>
  );
  if (!scripts) return null;
  if (!scripts.length) {
    return (
      <EmptyState
        icon={ScrollText}
        title="No saved scripts yet"
        actions={importButton}
      >
        Save one from a project’s script menu. Next month, drop the new file on
        it.
      </EmptyState>
    );
  }
  return (
    <>
      <div className="flex items-end justify-between">
        <div>
          <h1 className="text-2xl font-semibold tracking-tight">Scripts</h1>
          <p className="mt-1 text-muted">
            Drop new files on a script to run it with its checks.
          </p>
        </div>
        {importButton}
      </div>
      <ul className="flex flex-col gap-3">
        {scripts.map((script) => (
          <li key={script.id}>
            <Card script={script} />
          </li>
        ))}
      </ul>
    </>
  );
}

function Card({
  script: { id, name, steps, inputs, saved_at },
}: {
  script: SavedScript;
}): ReactNode {
  const [running, setRunning] = useState(false);
  const params = { path: { script: id } };

  async function run(files: File[]): Promise<void> {
    setRunning(true);
    await openNewProject(
      api.POST("/api/scripts/{script}/run", { params, ...withFiles(files) }),
    );
    setRunning(false);
  }

  const remove = (): void =>
    confirm({
      title: `Delete ${name}?`,
      description: "Projects that used it keep their steps.",
      action: "Delete",
      onConfirm: () =>
        call(api.DELETE("/api/scripts/{script}", { params })).then(
          refreshLibrary,
          showError,
        ),
    });

  return (
    <FileDrop
      hint={`Drop to run ${name}`}
      onFiles={run}
      className="rounded-xl border bg-surface p-4 shadow-card"
    >
      <div className="flex items-start gap-1">
        <div className="min-w-0 grow">
          <h2 className="truncate font-semibold">{name}</h2>
          <p className="text-sm text-faint">
            {inputs.length > 0 && `Needs ${inputs.join(", ")} · `}Saved{" "}
            {formatTimeAgo(saved_at)}
          </p>
        </div>
        <IconButton
          icon={Download}
          label={`Download ${name}`}
          onClick={() => download(`/api/scripts/${id}/download`)}
        />
        <IconButton icon={Trash2} label={`Delete ${name}`} onClick={remove} />
        <Button
          variant="primary"
          icon={Play}
          busy={running}
          className="ml-1"
          onClick={() => pickFiles(run)}
        >
          Run on files…
        </Button>
      </div>
      <ol className="mt-2 list-decimal pl-5 wrap-anywhere text-muted marker:text-faint">
        {steps.slice(0, SHOWN_STEPS).map((step, index) => (
          <li key={index}>{step}</li>
        ))}
        {steps.length > SHOWN_STEPS && (
          <li className="list-none">and {steps.length - SHOWN_STEPS} more</li>
        )}
      </ol>
    </FileDrop>
  );
}
