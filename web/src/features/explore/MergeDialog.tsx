import { useState, type ReactNode } from "react";
import type { Version } from "@/api";
import {
  Dialog,
  Field,
  Input,
  openDialog,
  Spelling,
  SubmitOrCancel,
} from "@/ui";
import { makeRecodeScript } from "./recoding";
import { useSteps } from "./useSteps";

interface Props {
  version: Version;
  column: string;
  values: string[];
  onDone: () => void;
  close: () => void;
}

/** Asks what some values of a column should become, and adds that as a step. */
export function openMerge(
  version: Version,
  column: string,
  values: string[],
  onDone: () => void,
): void {
  openDialog((close) => (
    <MergeDialog {...{ version, column, values, onDone, close }} />
  ));
}

function MergeDialog({
  version,
  column,
  values,
  onDone,
  close,
}: Props): ReactNode {
  const [kept, setKept] = useState(values[0] ?? "");
  const { add, pending } = useSteps(version);
  const pairs = values
    .filter((value) => value !== kept)
    .map((value): [string, string] => [value, kept]);

  async function submit(): Promise<void> {
    if (
      !pairs.length ||
      !(await add(makeRecodeScript(version.table, column, pairs)))
    )
      return;
    onDone();
    close();
  }

  const footer = (
    <SubmitOrCancel onCancel={close} busy={pending} disabled={!pairs.length}>
      Add the step
    </SubmitOrCancel>
  );
  return (
    <Dialog
      title={`${values.length > 1 ? "Merge values" : "Change a value"} of ${column}`}
      description="This applies to all rows, in view or not."
      width="sm"
      footer={footer}
      onSubmit={submit}
      onClose={close}
    >
      {values.length > 1 && (
        <div role="radiogroup" aria-label="Spelling to keep" className="mb-3">
          {values.map((value) => (
            <label key={value} className="option hover:bg-hover">
              <input
                type="radio"
                name="kept"
                className="accent-accent"
                checked={value === kept}
                onChange={() => setKept(value)}
              />
              <span className="truncate">
                <Spelling text={value} />
              </span>
            </label>
          ))}
        </div>
      )}
      <Field label="New value" hint="Leave it empty to make the cells blank.">
        <Input value={kept} onChange={(event) => setKept(event.target.value)} />
      </Field>
    </Dialog>
  );
}
