import type { ColumnInfo } from "@/api";
import { isDate, isNumber } from "@/api/columns";

type Cells = (string | null)[][];

interface Table {
  table: string;
  columns: ColumnInfo[];
}

const KEY_NAME = /(\b|_)(id|code|key|no|number)$|[a-z]I[Dd]$/;

/** Requests that make sense for a table, judged by its first rows. */
export function suggestRequests(
  { table, columns }: Table,
  cells: Cells,
  others: Table[],
): string[] {
  if (cells.filter((row) => row.some(Boolean)).length < 2) return [];
  const seen = columns.map((column, index) => {
    const values = cells.flatMap((row) => row[index] ?? []);
    const key =
      KEY_NAME.test(column.name) || KEY_NAME.test(column.name.toLowerCase());
    return {
      ...column,
      key,
      values,
      distinct: new Set(values).size,
      gaps: values.length < cells.length,
    };
  });
  const amounts = seen.filter((column) => isNumber(column) && !column.key);
  const amount =
    amounts.findLast(({ kind }) => kind !== "integer") ?? amounts.at(-1);
  const group = seen.find(
    ({ kind, distinct, values }) =>
      kind === "text" &&
      distinct > 1 &&
      distinct <= Math.min(12, values.length / 2),
  );
  const date = seen.find(isDate);
  const gappy = amounts.find(({ gaps, values }) => gaps && values.length);
  const padded = seen.find(({ values }) =>
    values.some((value) => value !== value.trim()),
  );
  const repeated =
    new Set(cells.map((row) => JSON.stringify(row))).size < cells.length;
  const [partner] = others.flatMap((other) => {
    const shared = seen.find(
      ({ name, key }) =>
        key && other.columns.some((column) => column.name === name),
    );
    return shared ? `Join ${table} and ${other.table} on ${shared.name}` : [];
  });
  const sorted = date ?? amount ?? seen[0];
  return [
    repeated && "Remove duplicate rows",
    padded && `Trim the spaces in ${padded.name}`,
    partner,
    gappy && `Fill missing ${gappy.name} with the average`,
    group &&
      (amount
        ? `Average ${amount.name} for each ${group.name}`
        : `Count the rows for each ${group.name}`),
    sorted && `Sort by ${sorted.name}`,
  ]
    .filter((idea) => typeof idea === "string")
    .slice(0, 4);
}
