import { useState, type ReactNode } from "react";
import { Button, Input, Notice } from "@/ui";

interface Props {
  label: string;
  initial?: string;
  placeholder?: string;
  action: string;
  /** Resolves to something if the words were accepted. */
  onSubmit: (text: string, onError: (error: Error) => void) => Promise<unknown>;
  onDone?: () => void;
}

/** One line of words, with the reason if they are refused. */
export function CheckInput({
  label,
  initial = "",
  placeholder,
  action,
  onSubmit,
  onDone,
}: Props): ReactNode {
  const [text, setText] = useState(initial);
  const [error, setError] = useState<Error>();
  const [busy, setBusy] = useState(false);

  async function submit(): Promise<void> {
    if (busy || !text.trim()) return;
    setBusy(true);
    if (text === initial || (await onSubmit(text.trim(), setError))) {
      setText("");
      onDone?.();
    }
    setBusy(false);
  }

  return (
    <div className="flex flex-col gap-1.5">
      <div className="flex gap-1.5">
        <Input
          aria-label={label}
          autoFocus={initial !== ""}
          placeholder={placeholder}
          value={text}
          onChange={(event) => {
            setText(event.target.value);
            setError(undefined);
          }}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
            event.preventDefault();
            void submit();
          }}
        />
        <Button busy={busy} disabled={!text.trim()} onClick={submit}>
          {action}
        </Button>
      </div>
      {error && <Notice tone="bad">{error.message}</Notice>}
    </div>
  );
}
