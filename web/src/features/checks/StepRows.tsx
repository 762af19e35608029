import { keepPreviousData, useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { ChevronLeft, ChevronRight, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api, call, type Schemas } from "@/api";
import { useProject } from "@/state";
import { Checkbox, count, IconButton, Notice, Segmented } from "@/ui";
import { Cell, CellTrace } from "./CellTrace";
import { useFocus, type Place } from "./focus";
import { useChecksKey } from "./useChecks";

const PAGE = 50;
const WHICH = [
  { value: "failing", label: "Failing rows" },
  { value: "all", label: "All rows" },
] as const;

interface Props {
  place: Place;
  /** The columns to show unless the whole table is asked for. None at all is every column. */
  columns: string[];
  hasFailures: boolean;
}

/** A column as it is after one step, with the rows that fail there. */
export function StepRows({ place, columns, hasFailures }: Props): ReactNode {
  const project = useProject().id;
  const { finding, data } = useFocus();
  const [which, setWhich] = useState<"failing" | "all">(
    hasFailures ? "failing" : "all",
  );
  const [whole, setWhole] = useState(!columns.length);
  const [start, setStart] = useState(0);
  const [traced, setTraced] = useState<{ row: number; column: string }>();
  const query = {
    ...place,
    finding,
    data: data?.id,
    only_failing: which === "failing",
    start,
  };
  const { data: page, error } = useQuery({
    queryKey: [...useChecksKey(data?.id), "rows", query],
    meta: { showsError: true },
    queryFn: () =>
      call(
        api.GET("/api/projects/{project}/checks/rows", {
          params: { path: { project }, query },
        }),
      ),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const total = (which === "failing" ? page?.failing : page?.height) ?? 0;
  return (
    <section
      aria-label="Rows at this step"
      className="flex min-h-0 grow flex-col gap-2"
    >
      <h3 className="font-semibold wrap-anywhere">
        {place.column ?? "The rows"} of {place.table},{" "}
        {place.step ? `after step ${place.step}` : "as it was read"}
      </h3>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Segmented
          label="Which rows"
          value={which}
          options={WHICH}
          onChange={(value) => {
            setWhich(value);
            setStart(0);
          }}
        />
        <Checkbox
          checked={whole}
          disabled={!columns.length}
          onChange={() => setWhole(!whole)}
        >
          Whole table
        </Checkbox>
        <span className="ml-auto flex items-center text-sm text-muted">
          {page &&
            `${page.failing.toLocaleString("en")} of ${count(page.height, "row")} failing`}
          {total > PAGE && (
            <>
              <IconButton
                size="sm"
                icon={ChevronLeft}
                label="Earlier rows"
                disabled={!start}
                onClick={() => setStart(start - PAGE)}
              />
              <IconButton
                size="sm"
                icon={ChevronRight}
                label="Later rows"
                disabled={start + PAGE >= total}
                onClick={() => setStart(start + PAGE)}
              />
            </>
          )}
        </span>
      </div>
      {error && <Notice tone="bad">{error.message}</Notice>}
      {page && (
        <RowsTable
          page={page}
          // Test data says in its last column what each row tries.
          shown={(name) =>
            whole ||
            columns.includes(name) ||
            Boolean(data && name === "test_case")
          }
          subject={place.column}
          onTrace={(row, column) => setTraced({ row, column })}
        />
      )}
      {traced ? (
        <CellTrace
          place={{ ...place, column: traced.column }}
          row={traced.row}
        />
      ) : (
        <p className="text-sm text-faint">
          Click a cell to see its source rows, and its value after each step.
        </p>
      )}
    </section>
  );
}

interface TableProps {
  page: Schemas["CheckedRows"];
  shown: (column: string) => boolean;
  subject?: string;
  onTrace: (row: number, column: string) => void;
}

function RowsTable({
  page: { columns, rows },
  shown,
  subject,
  onTrace,
}: TableProps): ReactNode {
  const visible = [...columns.entries()].filter(([, name]) => shown(name));
  // One cell in each row is reached by the Tab key, or a wide table would be a long way round.
  const reached = subject ?? visible[0]?.[1];
  return (
    <div className="relative min-h-20 overflow-auto rounded-lg border">
      <table className="w-full text-left text-sm whitespace-nowrap">
        <thead className="sticky top-0 bg-hover">
          <tr>
            <th className="w-12 px-2 py-1 text-right font-medium text-muted">
              Row
            </th>
            {visible.map(([index, name]) => (
              <th
                key={index}
                className={clsx(
                  "px-2 py-1 font-semibold",
                  name === subject && "text-accent",
                )}
              >
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ position, fails, cells }) => (
            <tr
              key={position}
              className={clsx("border-t", fails && "bg-bad-soft")}
            >
              <td className="px-2 text-right text-muted tabular-nums">
                {fails && (
                  <X
                    role="img"
                    aria-label="Fails"
                    aria-hidden={false}
                    className="mr-1 inline size-3 text-bad"
                  />
                )}
                {position + 1}
              </td>
              {visible.map(([index, name]) => (
                <td key={index} className="p-0">
                  <button
                    type="button"
                    tabIndex={name === reached ? 0 : -1}
                    onClick={() => onTrace(position, name)}
                    className="block h-6 w-full max-w-64 truncate px-2 text-left -outline-offset-2 hover:bg-ink/6"
                  >
                    <Cell value={cells[index] ?? ""} />
                  </button>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {!rows.length && (
        <p className="p-3 text-center text-muted">No such rows at this step.</p>
      )}
    </div>
  );
}
