import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import type { Problem } from "@/api";
import { useScript, type ScriptEdit } from "@/state";
import { Notice } from "@/ui";

type Step = Record<string, unknown>;

function editFor(
  change: { insert_before?: Step; replace?: Step },
  index: number,
): ScriptEdit {
  return change.replace
    ? { action: "replace", index, step: change.replace }
    : { action: "add", at: index, step: change.insert_before };
}

/** A problem with its remedies, each one click away. */
export function ProblemNotice({ problem }: { problem: Problem }): ReactNode {
  const { edit } = useScript();
  return (
    <Notice tone="bad">
      {problem.message}
      {problem.fixes.map(({ text, change }) => (
        <button
          key={text}
          type="button"
          className="mt-1.5 flex gap-1.5 rounded-md border border-line-strong bg-raised px-2 py-0.5 text-left text-sm font-medium hover:bg-hover"
          onClick={() => edit(editFor(change, (problem.step ?? 1) - 1))}
        >
          <Wrench className="mt-0.5 size-3.5 text-muted" />
          {text}
        </button>
      ))}
    </Notice>
  );
}
