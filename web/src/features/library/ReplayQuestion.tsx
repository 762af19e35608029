import clsx from "clsx";
import { useState, type ReactNode } from "react";
import type { Schemas } from "@/api";
import { Field, Notice, Select } from "@/ui";

interface Props {
  question: Schemas["ReplayQuestion"];
  onAnswer: (id: string) => void;
}

/** The table that Reins took for an input. Another can be chosen. */
export function Match({ question, onAnswer }: Props): ReactNode {
  return (
    <Field label={`Table ${question.text}`}>
      <Select
        value={question.chosen ?? ""}
        onChange={(event) => onAnswer(event.target.value)}
      >
        {question.choices.map(({ id, text }) => (
          <option key={id} value={id}>
            {text}
          </option>
        ))}
      </Select>
    </Field>
  );
}

export function Question({
  question,
  answer,
  onAnswer,
}: Props & { answer?: string }): ReactNode {
  // Only an open question comes with effects, and they should stay while the person compares.
  const [effects, setEffects] = useState(question.choices);
  if (question.chosen == null && effects !== question.choices)
    setEffects(question.choices);
  const chosen = answer ?? question.chosen;
  if (!question.choices.length)
    return <Notice tone="warn">{question.text}</Notice>;
  return (
    <div
      role="radiogroup"
      aria-label={question.text}
      className={clsx(
        "rounded-xl border p-3",
        chosen == null && "border-accent/50",
      )}
    >
      <p className="font-medium wrap-anywhere">{question.text}</p>
      {question.choices.map(({ id, text }) => (
        <label
          key={id}
          className="mt-1.5 flex cursor-pointer items-baseline gap-2 wrap-anywhere"
        >
          <input
            type="radio"
            name={question.key}
            className="accent-accent"
            checked={id === chosen}
            onChange={() => onAnswer(id)}
          />
          <span>
            {text}{" "}
            <span className="ml-1 text-sm text-faint">
              {effects.find((known) => known.id === id)?.effect}
            </span>
          </span>
        </label>
      ))}
    </div>
  );
}
