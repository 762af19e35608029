import type { ReactNode } from "react";
import type { Pair } from "@/state";

interface RowKey {
  cells?: Pair[];
  now?: Pair[];
}

interface RowChange {
  set?: Pair[];
  remove?: boolean;
  at?: number;
}

/** An entry of a list of hand edits, in words. */
export function HandEdit({ pair }: { pair: Pair }): ReactNode {
  const row = JSON.parse(pair[0]) as RowKey | null;
  const { set = [], remove, at } = JSON.parse(pair[1]) as RowChange;
  const cells = [...(row?.cells ?? []), ...(row?.now ?? [])].map(
    ([, cell]) => cell,
  );
  const changes = [
    ...set.map(([column, cell]) =>
      cell ? `${column} becomes “${cell}”` : `${column} is cleared`,
    ),
    remove && "The row is removed",
    at && `It goes to position ${at}`,
  ];
  return (
    <div className="min-w-0 grow border-t py-1">
      <p className="truncate text-sm text-muted">
        {row ? cells.filter(Boolean).join(", ") : "A new row"}
      </p>
      <p className="wrap-anywhere">{changes.filter(Boolean).join(". ")}</p>
    </div>
  );
}
