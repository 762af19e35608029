import type { ReactNode } from "react";
import type { Schemas } from "@/api";
import { Button } from "@/ui";

interface Props {
  text: string;
  preview: Schemas["RemedyPreview"];
  likeliest: boolean;
  disabled: boolean;
  onChoose: () => void;
}

/** One way to reshape a table, with the first rows of what it gives. */
export function Reshaping({
  text,
  preview: { columns, rows },
  likeliest,
  disabled,
  onChoose,
}: Props): ReactNode {
  return (
    <div role="group" aria-label={text} className="mt-3">
      <div className="flex items-start justify-between gap-2">
        <p className="min-w-0 text-sm wrap-anywhere">{text}</p>
        <Button
          size="sm"
          variant={likeliest ? "primary" : undefined}
          disabled={disabled}
          onClick={onChoose}
        >
          Reshape
        </Button>
      </div>
      <div
        role="region"
        aria-label={`First rows: ${text}`}
        tabIndex={0}
        className="mt-1.5 overflow-x-auto rounded-md border bg-canvas"
      >
        <table className="w-full text-left text-sm whitespace-nowrap">
          <thead className="border-b">
            <tr>
              {columns.map((name, index) => (
                <th
                  key={index}
                  title={name}
                  className="max-w-24 truncate px-1.5 py-0.5 font-medium"
                >
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody className="text-muted">
            {rows.map((cells, row) => (
              <tr key={row}>
                {cells.map((cell, index) => (
                  <td
                    key={index}
                    title={cell}
                    className="max-w-24 truncate px-1.5"
                  >
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}
