import { useState } from "react";
import type { Version } from "@/api";
import { useScript } from "@/state";

interface Formula {
  /** Adds the step, and resolves to something if that worked. */
  compute: (target: "this" | "new") => Promise<unknown>;
  error?: Error;
}

/** A formula that was typed in a cell of `column`, as a step on every row. */
export function useFormula(
  { table, columns }: Version,
  column: string,
  formula: string,
): Formula {
  const { edit } = useScript();
  const [failed, setFailed] = useState<{ formula: string; error: Error }>();
  let name = "Result";
  for (let number = 2; columns.some((taken) => taken.name === name); number++)
    name = `Result ${number}`;
  const steps = {
    this: { op: "set", tables: [table], columns: [column], formula },
    new: {
      op: "add_column",
      tables: [table],
      name,
      formula,
      place: { after: column },
    },
  };
  return {
    compute: (target) =>
      edit({ action: "add", step: steps[target] }, (error) =>
        setFailed({ formula, error }),
      ),
    error: failed?.formula === formula ? failed.error : undefined,
  };
}
