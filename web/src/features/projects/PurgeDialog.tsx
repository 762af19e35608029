import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useId, useState, type ReactNode } from "react";
import { api, call, queryClient, type Schemas } from "@/api";
import { showTable, useChange, useProject, useScreen } from "@/state";
import {
  Button,
  Checkbox,
  Dialog,
  download,
  Field,
  Input,
  Notice,
  SubmitOrCancel,
  toast,
} from "@/ui";

type Plan = Schemas["PurgePlan"] & { column: string };

/** Asks for the column, then shows all that would go with it. */
export function PurgeDialog({ close }: { close: () => void }): ReactNode {
  const [plan, setPlan] = useState<Plan>();
  return plan ? (
    <Confirm plan={plan} close={close} />
  ) : (
    <Choose onPlan={setPlan} close={close} />
  );
}

function Choose({
  onPlan,
  close,
}: {
  onPlan: (plan: Plan) => void;
  close: () => void;
}): ReactNode {
  const { id: project, tables } = useProject();
  const [column, setColumn] = useState("");
  const list = useId();
  const names = new Set(
    tables.flatMap(({ columns }) => columns.map(({ name }) => name)),
  );
  const planning = useMutation({
    mutationFn: () =>
      call(
        api.GET("/api/projects/{project}/purge", {
          params: { path: { project }, query: { column } },
        }),
      ),
    onSuccess: (plan) => onPlan({ ...plan, column }),
  });
  return (
    <Dialog
      title="Purge a column"
      description="Erases a column of personal data from this project for good. You will see what goes with it first."
      width="sm"
      onClose={close}
      onSubmit={() => planning.mutate()}
      footer={
        <SubmitOrCancel
          onCancel={close}
          busy={planning.isPending}
          disabled={!column}
        >
          Continue
        </SubmitOrCancel>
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
        {planning.error && <Notice tone="bad">{planning.error.message}</Notice>}
      </div>
    </Dialog>
  );
}

function Confirm({
  plan,
  close,
}: {
  plan: Plan;
  close: () => void;
}): ReactNode {
  const { column, names, tables, files } = plan;
  const { change, pending } = useChange();
  const [keptColumns, setKeptColumns] = useState<string[]>([]);
  const [keptSaved, setKeptSaved] = useState<string[]>([]);
  const [sure, setSure] = useState(false);
  const [error, setError] = useState<Error>();

  async function purge(): Promise<void> {
    const body = { column, keep_columns: keptColumns, keep_saved: keptSaved };
    const purged = await change(
      (path) =>
        api.POST("/api/projects/{project}/purge", { params: { path }, body }),
      setError,
    );
    if (!purged) return;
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
      title={`Purge ${column}`}
      description={`It goes from every version of ${tables.join(", ")}${names.length ? `, also as ${names.join(", ")}` : ""}. Its values go from messages and steps, and checks on it are removed.`}
      onClose={close}
      onSubmit={purge}
      footer={
        <SubmitOrCancel
          onCancel={close}
          variant="danger"
          busy={pending}
          disabled={!sure}
        >
          Purge
        </SubmitOrCancel>
      }
    >
      <div className="flex flex-col gap-3">
        {files.map((file) => (
          <Original key={file.id} file={file} />
        ))}
        <Also
          legend="Also purge what was made from it"
          names={plan.derived}
          kept={keptColumns}
          onKept={setKeptColumns}
        />
        <Also
          legend="Also take its values out of saved scripts and checks"
          names={plan.saved}
          kept={keptSaved}
          onKept={setKeptSaved}
        />
        <Checkbox
          className="border-t pt-3"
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

function Original({ file }: { file: Plan["files"][number] }): ReactNode {
  const project = useProject().id;
  if (!file.erased)
    return <p>The kept copy of {file.name} is written again without it.</p>;
  const save = (): void =>
    download(`/api/projects/${project}/files/${file.id}`);
  return (
    <Notice
      tone="warn"
      actions={
        <Button size="sm" icon={Download} onClick={save}>
          Download it first
        </Button>
      }
    >
      The kept copy of {file.name} is erased whole. Its tables stay, but can no
      longer be read another way. Whatever is in no table goes with it, such as
      titles, notes, formulas and rows that were left out.
    </Notice>
  );
}

interface AlsoProps {
  legend: string;
  names: string[];
  kept: string[];
  onKept: (kept: string[]) => void;
}

function Also({ legend, names, kept, onKept }: AlsoProps): ReactNode {
  if (!names.length) return null;
  return (
    <fieldset className="flex flex-col gap-1">
      <legend className="mb-1 font-medium">{legend}</legend>
      {names.map((name) => (
        <Checkbox
          key={name}
          checked={!kept.includes(name)}
          onChange={({ target }) =>
            onKept(
              target.checked
                ? kept.filter((other) => other !== name)
                : [...kept, name],
            )
          }
        >
          {name}
        </Checkbox>
      ))}
    </fieldset>
  );
}
