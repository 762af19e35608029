import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import type { ReactNode } from "react";
import { api, call } from "@/api";
import { useProject } from "@/state";
import { count, Notice, Spinner } from "@/ui";
import { useFocus, type Place } from "./focus";
import { useChecksKey } from "./useChecks";

export function Cell({ value }: { value: string }): ReactNode {
  return value ? (
    <span className="whitespace-pre">{value}</span>
  ) : (
    <i className="text-muted">blank</i>
  );
}

/** A cell's source rows, and its value after each step. */
export function CellTrace({
  place,
  row,
}: {
  place: Required<Place>;
  row: number;
}): ReactNode {
  const project = useProject().id;
  const data = useFocus().data?.id;
  const query = { ...place, row, data };
  const { data: trace, error } = useQuery({
    queryKey: [...useChecksKey(data), "trace", query],
    meta: { showsError: true },
    queryFn: () =>
      call(
        api.GET("/api/projects/{project}/checks/trace", {
          params: { path: { project }, query },
        }),
      ),
    gcTime: 0,
  });
  return (
    <section
      aria-label="Story of the cell"
      tabIndex={0}
      className="max-h-[50%] shrink-0 overflow-auto rounded-lg bg-canvas p-2 text-sm"
    >
      <h4 className="eyebrow mb-1">
        Where {place.column} in row {row + 1} comes from
      </h4>
      {error ? (
        <Notice tone="bad">{error.message}</Notice>
      ) : (
        !trace && <Spinner />
      )}
      <ol className="flex flex-col gap-1">
        {trace?.rows
          .filter(({ cells }) => cells.length)
          .map(({ step, table, row: position, cells }, index) => (
            <li key={index} className="flex gap-2">
              <span className="w-36 shrink-0 wrap-anywhere text-muted">
                {step ? `After step ${step}` : table}, row {position + 1}
              </span>
              <span className="flex min-w-0 flex-wrap gap-x-2.5">
                {cells.map(({ column, value, used }) => (
                  <span
                    key={column}
                    className={clsx(
                      "max-w-full truncate",
                      used ? "font-semibold" : "text-muted",
                    )}
                  >
                    <span className="font-normal text-muted">{column}: </span>
                    <Cell value={value} />
                  </span>
                ))}
              </span>
            </li>
          ))}
      </ol>
      {trace && trace.more > 0 && (
        <p className="mt-1 text-muted">And {count(trace.more, "more row")}.</p>
      )}
    </section>
  );
}
