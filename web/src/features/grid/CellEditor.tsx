import {
  useEffect,
  useEffectEvent,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
} from "react";
import { useFunctions, type Version } from "@/api";
import { completeFormula } from "@/api/formula";
import { Button, Completing } from "@/ui";
import type { Rect } from "./drawing";
import { useFormula } from "./useFormula";

export type Move = readonly [columns: number, rows: number];

interface Props {
  version: Version;
  column: string;
  initial: string;
  /** The cell's own text, which is no formula even if it starts with `=`. */
  stored: string;
  /** The column seems to hold nothing, so a formula is meant to fill it. */
  empty: boolean;
  rect: Rect;
  /** Hears what closing it would store, if anything. */
  onDraft: (value: string | undefined) => void;
  /** No value leaves the cell as it was. No move means that the focus has gone elsewhere. */
  onClose: (value: string | undefined, move?: Move) => void;
}

function moveOf(
  { key, shiftKey, altKey }: KeyboardEvent,
  overwriting: boolean,
): Move | undefined {
  if (key === "Enter" && !shiftKey && !altKey) return [0, 1];
  if (key === "Tab") return [shiftKey ? -1 : 1, 0];
  if (overwriting && key === "ArrowDown") return [0, 1];
  if (overwriting && key === "ArrowUp") return [0, -1];
  return undefined;
}

/** The text box over a cell. Text that starts with `=` is offered as a computed column. */
export function CellEditor({
  version,
  column,
  initial,
  stored,
  empty,
  rect,
  onDraft,
  onClose,
}: Props): ReactNode {
  const [text, setText] = useState(initial);
  const functions = useFunctions();
  const closed = useRef(false);
  const isFormula = text.startsWith("=") && !stored.startsWith("=");
  const formula = useFormula(version, column, text.slice(1));

  const report = useEffectEvent(onDraft);
  useEffect(() => {
    if (!closed.current)
      report(isFormula || text === stored ? undefined : text);
  }, [isFormula, text, stored]);
  function close(value: string | undefined, move?: Move): void {
    if (closed.current) return;
    closed.current = true;
    onClose(value, move);
  }

  const compute = async (target: "this" | "new"): Promise<unknown> =>
    (await formula.compute(target)) && close(undefined, [0, 0]);

  function onKeyDown(event: KeyboardEvent): void {
    const move = moveOf(event, initial !== stored && !isFormula);
    if (event.key === "Escape") close(undefined, [0, 0]);
    else if (!move) return;
    else if (!isFormula) close(text, move);
    else if (event.key === "Enter") void compute(empty ? "this" : "new");
    event.preventDefault();
  }

  const offer = isFormula && (
    <div className="flex flex-col gap-2">
      {formula.error ? (
        <p role="alert" className="text-bad">
          {formula.error.message}
        </p>
      ) : (
        <p>Preview this formula on every row:</p>
      )}
      <div className="flex gap-1">
        <Button
          size="sm"
          variant={empty ? "secondary" : "primary"}
          onClick={() => compute("new")}
        >
          New column
        </Button>
        <Button
          size="sm"
          variant={empty ? "primary" : "secondary"}
          onClick={() => compute("this")}
        >
          This column
        </Button>
        <Button size="sm" variant="ghost" onClick={() => close(text, [0, 1])}>
          Keep as text
        </Button>
      </div>
    </div>
  );
  return (
    <Completing
      autoFocus
      aria-label={`Edit ${column}`}
      className="fixed z-30 max-h-60 rounded-xs bg-raised px-2 py-1 shadow-float ring-2 ring-accent"
      style={{
        left: rect.x + 1,
        top: rect.y,
        width: Math.max(rect.width - 2, Math.min(380, text.length * 7.5 + 24)),
      }}
      value={text}
      onText={setText}
      completions={
        isFormula ? completeFormula(text, version.columns, functions) : []
      }
      footer={offer}
      onKeyDown={onKeyDown}
      onBlur={({ target }) =>
        document.hasFocus() &&
        // If the grid has gone meanwhile, its draft has been stored.
        queueMicrotask(() => (isFormula || target.isConnected) && close(text))
      }
    />
  );
}
