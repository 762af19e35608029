import { useId, useState, type ReactNode } from "react";
import { api, queryClient, useChange, useProject } from "@/api";
import { showTable, useScreen } from "@/shell";
import { Button, Checkbox, Dialog, Field, Input, Notice, toast } from "@/ui";

export function PurgeDialog({ close }: { close: () => void }): ReactNode {
  const { tables } = useProject();
  const { change, pending } = useChange();
  const [column, setColumn] = useState("");
  const [sure, setSure] = useState(false);
  const [error, setError] = useState<Error>();
  const list = useId();
  const names = new Set(
    tables.flatMap(({ columns }) => columns.map(({ name }) => name)),
  );

  async function purge(): Promise<void> {
    if (
      !(await change(
        (path) =>
          api.POST("/api/projects/{project}/purge", {
            params: { path },
            body: { column },
          }),
        setError,
      ))
    )
      return;
    close();
    showTable(useScreen.getState().table);
    // Versions are otherwise kept for ever, since they never change.
    await queryClient.resetQueries({
      predicate: ({ queryKey }) => queryKey[0] !== "project",
    });
    toast(`Purged ${column}.`);
  }

  return (
    <Dialog
      title="Purge a column"
      description="Erases a column from every version and message of this project. The original files that held it are erased too; their other columns stay in the versions."
      width="sm"
      onClose={close}
      onSubmit={purge}
      footer={
        <>
          <Button onClick={close}>Cancel</Button>
          <Button
            type="submit"
            variant="danger"
            busy={pending}
            disabled={!column || !sure}
          >
            Purge
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-3">
        <Field
          label="Column"
          hint="It may be one that only earlier versions have."
        >
          <Input
            list={list}
            value={column}
            onChange={(event) => setColumn(event.target.value)}
          />
        </Field>
        <datalist id={list}>
          {[...names].map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        <Checkbox
          checked={sure}
          onChange={(event) => setSure(event.target.checked)}
        >
          I understand that this cannot be undone
        </Checkbox>
        {error && <Notice tone="bad">{error.message}</Notice>}
      </div>
    </Dialog>
  );
}
