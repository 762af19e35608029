import { useState, type ReactNode } from "react";
import { api } from "@/api";
import { useChange } from "@/state";
import {
  Checkbox,
  Dialog,
  Field,
  Notice,
  SubmitOrCancel,
  Textarea,
} from "@/ui";

export function ResultDialog({
  table,
  close,
}: {
  table: string;
  close: () => void;
}): ReactNode {
  const { change, pending } = useChange();
  const [text, setText] = useState("");
  const [header, setHeader] = useState(true);
  const [problem, setProblem] = useState<string>();

  async function learn(): Promise<void> {
    setProblem(undefined);
    const state = await change(
      (path) =>
        api.POST("/api/projects/{project}/chat/result", {
          params: { path },
          body: { table, text, header },
        }),
      ({ message }) => setProblem(message),
    );
    const reply = state?.messages.at(-1)?.body;
    // The dialog stays open after a miss, so that what was pasted can be corrected.
    if (reply?.type === "unsupported") setProblem(reply.message);
    else if (state) close();
  }

  return (
    <Dialog
      title="Paste what it should look like"
      description={`Reins looks for the steps that turn ${table} into this. The first few rows are enough.`}
      onClose={close}
      onSubmit={learn}
      footer={
        <SubmitOrCancel onCancel={close} busy={pending} disabled={!text.trim()}>
          Find the steps
        </SubmitOrCancel>
      }
    >
      <div className="flex flex-col gap-3">
        <Field
          label="Result"
          hint="Cells copied from a spreadsheet, or typed with commas between them."
        >
          <Textarea
            rows={9}
            wrap="off"
            spellCheck={false}
            className="font-mono text-sm"
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        </Field>
        <Checkbox
          checked={header}
          onChange={(event) => setHeader(event.target.checked)}
        >
          The first line holds the column names
        </Checkbox>
        {problem && <Notice tone="bad">{problem}</Notice>}
      </div>
    </Dialog>
  );
}
