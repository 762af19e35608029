import clsx from "clsx";
import { useState, type ReactNode } from "react";
import { Button, Completing, control, Notice } from "@/ui";
import { useCompletions } from "./useCompletions";

interface Props {
  label: string;
  initial: string;
  /** The position of the step, if it is not the last. */
  at?: number;
  /** Resolves to something if the sentence was accepted. */
  onSubmit: (text: string, onError: (error: Error) => void) => Promise<unknown>;
  onClose: () => void;
}

/** A step typed as a sentence, completed as it is typed. */
export function SentenceInput({
  label,
  initial,
  at,
  onSubmit,
  onClose,
}: Props): ReactNode {
  const [text, setText] = useState(initial);
  const [error, setError] = useState<Error>();
  const [busy, setBusy] = useState(false);
  const [opener] = useState(document.activeElement);
  const completions = useCompletions(
    text,
    at,
    !error && (text !== initial || !initial),
  );

  function close(): void {
    onClose();
    setTimeout(
      () =>
        document.activeElement === document.body &&
        opener instanceof HTMLElement &&
        opener.focus(),
    );
  }

  async function submit(): Promise<void> {
    if (busy || !text.trim()) return;
    setBusy(true);
    if (text === initial || (await onSubmit(text.trim(), setError))) close();
    setBusy(false);
  }

  return (
    <div className="flex flex-col gap-1.5">
      <Completing
        autoFocus
        aria-label={label}
        side="top"
        placeholder="Type a step, such as “Sort by…”"
        className={clsx(control, "max-h-40 py-1")}
        value={text}
        completions={completions}
        onText={(typed) => {
          setText(typed);
          setError(undefined);
        }}
        onKeyDown={(event) => {
          if (event.key === "Escape") close();
          if (event.key !== "Enter") return;
          event.preventDefault();
          void submit();
        }}
      />
      {error && <Notice tone="bad">{error.message}</Notice>}
      <div className="flex justify-end gap-1">
        <Button size="sm" variant="ghost" onClick={close}>
          Cancel
        </Button>
        <Button size="sm" busy={busy} disabled={!text.trim()} onClick={submit}>
          {initial ? "Save" : "Add"}
        </Button>
      </div>
    </div>
  );
}
