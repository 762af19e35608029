import { Check } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Schemas } from "@/api";
import { useSource, withPairs, type Pair } from "@/state";
import {
  Button,
  count,
  Dialog,
  Notice,
  openDialog,
  Select,
  SubmitOrCancel,
} from "@/ui";

interface Props {
  step: number;
  review: Schemas["HeaderReview"];
}

export function HeaderDrift({
  label,
  ...props
}: Props & { label: string }): ReactNode {
  const { columns } = props.review;
  const likely = columns.filter(({ same_as }) => same_as);
  const open = (): void =>
    openDialog((close) => <HeaderDialog {...props} close={close} />);
  return (
    <Notice
      tone={likely.length ? "warn" : "neutral"}
      actions={
        <Button size="sm" onClick={open}>
          Line up…
        </Button>
      }
    >
      {label}
      {count(columns.length, "column is", "columns are")} not in every table.
      {likely
        .slice(0, 3)
        .map(({ name, same_as }) => ` ${name} may be ${same_as}.`)}
    </Notice>
  );
}

function HeaderDialog({
  step,
  review: { tables, columns },
  close,
}: Props & { close: () => void }): ReactNode {
  const { source, replace, pending } = useSource();
  const [same, setSame] = useState(columns.map(({ same_as }) => same_as ?? ""));
  const pairs = columns.flatMap(({ name }, index): Pair[] =>
    same[index] ? [[name, same[index]]] : [],
  );

  /** Two columns of one table cannot be the same, and a column that takes another's name lends none. */
  function candidates(index: number): string[] {
    const own = columns[index];
    if (!own || same.includes(own.name)) return [];
    const meets = ({ present }: (typeof columns)[number]): boolean =>
      present.some((has, table) => has && own.present[table]);
    const isTaken = (name: string): boolean =>
      columns.some(
        (rival, at) => at !== index && same[at] === name && meets(rival),
      );
    const fits = columns.filter(
      (column, at) => !same[at] && !meets(column) && !isTaken(column.name),
    );
    return fits.map(({ name }) => name);
  }

  async function save(): Promise<void> {
    if (await replace(withPairs(source, step, "list", "same_columns", pairs)))
      close();
  }

  const footer = (
    <SubmitOrCancel onCancel={close} busy={pending} disabled={!pairs.length}>
      Line up {count(pairs.length, "column")}
    </SubmitOrCancel>
  );
  return (
    <Dialog
      title="Line up the columns"
      description="The script remembers these names, and uses them wherever they occur."
      width="lg"
      footer={footer}
      onSubmit={save}
      onClose={close}
    >
      <table className="w-full text-left">
        <thead className="eyebrow">
          <tr>
            {["Column", "Is the same as", ...tables].map((name, index) => (
              <th key={index} className="pr-3 pb-1 font-medium">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {columns.map(({ name, present }, index) => (
            <tr key={name} className="border-t">
              <th scope="row" className="pr-3 font-medium">
                {name}
              </th>
              <td className="w-56 min-w-40 py-1 pr-6">
                <Select
                  aria-label={`${name} is the same as`}
                  value={same[index]}
                  disabled={!candidates(index).length}
                  onChange={(event) =>
                    setSame(same.with(index, event.target.value))
                  }
                >
                  <option value="">No other</option>
                  {candidates(index).map((other) => (
                    <option key={other} value={other}>
                      {other}
                    </option>
                  ))}
                </Select>
              </td>
              {present.map((has, table) => (
                <td key={table} className="pr-3 text-faint">
                  {has ? (
                    <Check
                      role="img"
                      aria-label="has it"
                      className="text-good"
                    />
                  ) : (
                    "–"
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Dialog>
  );
}
