import { ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useScript } from "@/state";
import { Dialog, Notice, openDialog, SubmitOrCancel, unusedName } from "@/ui";
import { draftOf, isExtra, jsonOf, type Form } from "./draft";
import { Fields, Tables } from "./Fields";
import { useTablesBefore } from "./useTablesBefore";

type Step = Record<string, unknown>;

/** Opens the form of a step: a new one, or the one at `index`. */
export function openStepForm(form: Form, step: Step, index?: number): void {
  openDialog((close) => (
    <StepDialog form={form} step={step} index={index} close={close} />
  ));
}

function StepDialog({
  form,
  step,
  index,
  close,
}: {
  form: Form;
  step: Step;
  index?: number;
  close: () => void;
}): ReactNode {
  const all = useTablesBefore(index);
  const [draft, setDraft] = useState(() => {
    // A new table must not take the place of another.
    const isNew = index === undefined && typeof step.into === "string";
    const into = isNew
      ? unusedName(
          String(step.into),
          all.map(({ table }) => table),
        )
      : step.into;
    return draftOf(form.fields, { ...step, into });
  });
  const [error, setError] = useState<Error>();
  const { edit, pending } = useScript();
  const json = jsonOf(form.fields, draft) as Step;
  const names = form.fields
    .filter(
      ({ kind, fields }) => kind === "table" || fields[0]?.kind === "table",
    )
    .flatMap(({ name }) => json[name]);
  const named = [...new Set(names)].flatMap(
    (name) => all.find(({ table }) => table === name) ?? [],
  );
  const extras = form.fields.filter((field) => isExtra(form, field));

  async function submit(): Promise<void> {
    const filled = { ...json, op: form.op, off: step.off };
    if (
      await edit(
        index === undefined
          ? { action: "add", step: filled }
          : { action: "replace", index, step: filled },
        setError,
      )
    )
      close();
  }

  const footer = (
    <SubmitOrCancel onCancel={close} busy={pending}>
      Preview
    </SubmitOrCancel>
  );
  return (
    <Dialog
      title={form.title}
      description={form.about.replaceAll("`", "")}
      footer={footer}
      onSubmit={submit}
      onClose={close}
    >
      <Tables value={{ all, named }}>
        <div className="flex flex-col gap-2.5">
          <Fields
            fields={form.fields.filter((field) => !extras.includes(field))}
            draft={draft}
            onDraft={setDraft}
          />
          {extras.length > 0 && (
            <details
              className="group"
              open={extras.some(({ name }) => step[name] !== undefined)}
            >
              <summary className="flex w-fit items-center gap-1 rounded-sm text-sm font-medium text-muted">
                <ChevronRight className="transition-transform group-open:rotate-90" />{" "}
                More options
              </summary>
              <div className="mt-2.5 flex flex-col gap-2.5">
                <Fields fields={extras} draft={draft} onDraft={setDraft} />
              </div>
            </details>
          )}
          {error && <Notice tone="bad">{error.message}</Notice>}
        </div>
      </Tables>
    </Dialog>
  );
}
