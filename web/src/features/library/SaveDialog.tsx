import { Download } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api, call, showError } from "@/api";
import { useProject } from "@/state";
import {
  Button,
  Checkbox,
  Dialog,
  download,
  Field,
  Input,
  openDialog,
  SubmitOrCancel,
  toast,
} from "@/ui";
import { refreshLibrary } from "./useLibrary";

export function openSaveDialog(): void {
  openDialog((close) => <SaveDialog close={close} />);
}

function SaveDialog({ close }: { close: () => void }): ReactNode {
  const { id: project, script, name: projectName } = useProject();
  const [name, setName] = useState(projectName);
  // Next month's file arrives uncleaned, so it needs the earlier steps too.
  const [earlier, setEarlier] = useState(true);
  const fromFiles = earlier && Boolean(script?.has_earlier_steps);

  async function save(): Promise<void> {
    const body = { name: name.trim(), from_files: fromFiles };
    await call(
      api.POST("/api/projects/{project}/script/save", {
        params: { path: { project } },
        body,
      }),
    );
    close();
    toast(`Saved “${body.name}”. Find it under Scripts on the first page.`);
    await refreshLibrary();
  }

  const footer = (
    <>
      <Button
        icon={Download}
        className="mr-auto"
        onClick={() =>
          download(
            `/api/projects/${project}/script/download?from_files=${fromFiles}`,
          )
        }
      >
        Download as a file
      </Button>
      <SubmitOrCancel onCancel={close} disabled={!name.trim()}>
        Save
      </SubmitOrCancel>
    </>
  );
  return (
    <Dialog
      title="Save the script"
      description="Run it on new files from the Scripts page, or with reins run."
      width="sm"
      footer={footer}
      onSubmit={() => save().catch(showError)}
      onClose={close}
    >
      <Field label="Name">
        <Input value={name} onChange={(event) => setName(event.target.value)} />
      </Field>
      {script?.has_earlier_steps && (
        <Checkbox
          className="mt-3"
          checked={earlier}
          onChange={(event) => setEarlier(event.target.checked)}
        >
          Include the earlier steps, from the uploaded files on
        </Checkbox>
      )}
    </Dialog>
  );
}
