import { ArrowUp, CircleHelp } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { MessageBody } from "@/api";
import { useChat } from "@/state";
import { IconButton, Input } from "@/ui";

const choiceStyle =
  "flex w-full items-start gap-2.5 rounded-lg px-2 py-1.5 text-left -outline-offset-2 enabled:hover:bg-accent-soft disabled:opacity-60";
const numberStyle =
  "grid size-5 shrink-0 place-items-center rounded-md border border-line-strong text-xs font-medium text-muted";

export function Question({
  question,
}: {
  question: MessageBody<"question">;
}): ReactNode {
  const { choose, busy } = useChat();
  const [other, setOther] = useState(false);
  const words = (
    <p className="flex gap-2 wrap-anywhere">
      <CircleHelp
        className={question.open ? "mt-0.5 text-accent" : "mt-0.5 text-muted"}
      />
      {question.text}
    </p>
  );
  if (!question.open) return <div className="px-1">{words}</div>;
  return (
    <div
      role="group"
      aria-label="Question"
      className="rounded-xl border border-accent/50 bg-surface shadow-card"
    >
      <div className="px-3 pt-2.5 pb-1 font-medium">{words}</div>
      <div className="p-1">
        {question.choices.map(({ text, effect }, index) => (
          <button
            key={index}
            type="button"
            disabled={busy}
            className={choiceStyle}
            onClick={() => choose(index, text)}
          >
            <span aria-hidden className={numberStyle}>
              {index + 1}
            </span>
            <span className="min-w-0 wrap-anywhere">
              {text}
              <span className="block text-sm text-faint">{effect}</span>
            </span>
          </button>
        ))}
        {other ? (
          <OtherAnswer />
        ) : (
          <button
            type="button"
            disabled={busy}
            className={choiceStyle}
            onClick={() => setOther(true)}
          >
            <span aria-hidden className={numberStyle}>
              …
            </span>
            Other
          </button>
        )}
      </div>
    </div>
  );
}

function OtherAnswer(): ReactNode {
  const { answer, busy } = useChat();
  const [text, setText] = useState("");
  return (
    <form
      className="flex items-center gap-1.5 p-2"
      onSubmit={(event) => {
        event.preventDefault();
        answer(text.trim());
      }}
    >
      <Input
        autoFocus
        aria-label="Your answer"
        placeholder="In your own words…"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <IconButton
        type="submit"
        variant="primary"
        icon={ArrowUp}
        label="Answer"
        disabled={busy || !text.trim()}
      />
    </form>
  );
}
