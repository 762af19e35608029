import { useState, type ReactNode } from "react";
import { api, type Schemas } from "@/api";
import { useChange, useProject } from "@/state";
import {
  Button,
  Checkbox,
  Dialog,
  downloadOrExplain,
  Input,
  Notice,
  openDialog,
  SubmitOrCancel,
} from "@/ui";

type Output = Schemas["Output"];

export function openWorkbookDialog(): void {
  openDialog((close) => <WorkbookDialog close={close} />);
}

/** Names the tables of the workbook. The sheets come in the order in which they are ticked. */
function WorkbookDialog({ close }: { close: () => void }): ReactNode {
  const project = useProject();
  const [outputs, setOutputs] = useState(project.outputs);
  const [error, setError] = useState<Error>();
  const { change, pending } = useChange();
  const names = new Set(
    [...project.tables, ...project.outputs].map(({ table }) => table),
  );

  const edit = (table: string, fields: Partial<Output>): void =>
    setOutputs(
      outputs.map((output) =>
        output.table === table ? { ...output, ...fields } : output,
      ),
    );

  async function save(download: boolean): Promise<void> {
    const saved = await change(
      (path) =>
        api.PUT("/api/projects/{project}/outputs", {
          params: { path },
          body: outputs,
        }),
      setError,
    );
    if (!saved) return;
    close();
    if (download)
      await downloadOrExplain(
        `/api/projects/${project.id}/workbook`,
        `${project.name}.xlsx`,
      );
  }

  const footer = (
    <>
      <Button
        className="mr-auto"
        disabled={pending}
        onClick={() => save(false)}
      >
        Save only
      </Button>
      <SubmitOrCancel
        onCancel={close}
        busy={pending}
        disabled={!outputs.length}
      >
        Download
      </SubmitOrCancel>
    </>
  );
  return (
    <Dialog
      title="The workbook"
      description="Sheets come in the order in which you tick them. A saved script writes the same workbook."
      width="lg"
      footer={footer}
      onSubmit={() => save(true)}
      onClose={close}
    >
      <div className="grid grid-cols-[auto_1fr_2fr] items-center gap-x-4 gap-y-1.5">
        {["Table", "Sheet", "Highlight the rows where"].map((title) => (
          <span key={title} className="eyebrow">
            {title}
          </span>
        ))}
        {[...names].map((table) => {
          const output = outputs.find((known) => known.table === table);
          const toggle = (): void =>
            setOutputs(
              output
                ? outputs.filter((known) => known !== output)
                : [...outputs, { table }],
            );
          return (
            <div key={table} className="contents">
              <Checkbox checked={Boolean(output)} onChange={toggle}>
                {table}
              </Checkbox>
              <Input
                aria-label={`Sheet of ${table}`}
                placeholder={table}
                disabled={!output}
                value={output?.sheet ?? ""}
                onChange={(event) =>
                  edit(table, { sheet: event.target.value || undefined })
                }
              />
              <Input
                aria-label={`Rows of ${table} to highlight`}
                placeholder={output && "A condition, such as amount < 0"}
                disabled={!output}
                value={output?.highlight ?? ""}
                onChange={(event) =>
                  edit(table, { highlight: event.target.value || undefined })
                }
              />
            </div>
          );
        })}
      </div>
      {error && (
        <Notice tone="bad" className="mt-3">
          {error.message}
        </Notice>
      )}
    </Dialog>
  );
}
