import clsx from "clsx";
import type { ReactNode } from "react";
import { isNumber } from "@/api/columns";
import { count } from "@/ui";
import type { Source, Trial } from "./useReading";

const ROLES = {
  header: { label: "header", style: "bg-accent-soft font-semibold" },
  data: { label: "", style: "" },
  set_aside: { label: "set aside", style: "bg-hover text-muted" },
};

/** The server sends cells for this many columns. */
const SHOWN_COLUMNS = 60;

function cellStyle(kind: string): string {
  return clsx(
    "max-w-48 truncate px-2",
    isNumber({ kind }) ? "text-right tabular-nums" : "text-left",
  );
}

interface Props {
  trial: Trial;
  /** Absent where a line cannot be made the header. */
  onHeader?: (line: number) => void;
}

/** The file's own lines beside the table that they give. */
export function Comparison({ trial, onHeader }: Props): ReactNode {
  const { version, cells, source } = trial;
  const columns = version.columns.slice(0, cells[0]?.length ?? SHOWN_COLUMNS);
  const others = trial.other_tables
    ? `, and ${count(trial.other_tables, "more table")}`
    : "";
  return (
    <div className="flex gap-3">
      {source.lines.length > 0 && (
        <Pane
          title="In the file"
          hint={onHeader && "Click a number to make that row the header"}
        >
          <Lines lines={source.lines} onHeader={onHeader} />
        </Pane>
      )}
      <Pane
        title="As a table"
        hint={`${count(version.rows, "row")}, ${count(version.columns.length, "column")}${others}`}
      >
        <thead className="sticky top-0 bg-canvas">
          <tr className="h-6">
            {columns.map(({ name, kind }) => (
              <th key={name} className={cellStyle(kind)}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {cells.map((row, index) => (
            <tr key={index} className="h-6 border-t">
              {columns.map(({ name, kind }, column) => (
                <td key={name} className={cellStyle(kind)}>
                  {row[column]}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </Pane>
    </div>
  );
}

function Lines({
  lines,
  onHeader,
}: Pick<Source, "lines"> & Pick<Props, "onHeader">): ReactNode {
  return (
    <tbody className="font-mono text-xs">
      {lines.map(({ number, text, role }) => (
        <tr key={number} className={clsx("h-6", ROLES[role].style)}>
          <td className="w-0 pr-1 text-right text-muted">
            <button
              type="button"
              disabled={!onHeader}
              aria-label={`Make row ${number} the header`}
              className="h-6 min-w-7 rounded-sm px-1 text-right enabled:hover:bg-accent enabled:hover:text-on-accent"
              onClick={() => onHeader?.(number)}
            >
              {number}
            </button>
          </td>
          <td className="w-0 pr-2 font-sans font-normal text-muted">
            {ROLES[role].label}
          </td>
          <td className="pr-2 whitespace-pre">
            {text.replaceAll("\t", " → ").replace(/\r\n?|\n/g, "↵")}
          </td>
        </tr>
      ))}
    </tbody>
  );
}

function Pane({
  title,
  hint,
  children,
}: {
  title: string;
  hint?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="min-w-0 flex-1">
      <div className="mb-1 flex items-baseline justify-between gap-2">
        <h3 className="eyebrow shrink-0">{title}</h3>
        <span className="truncate text-sm text-muted">{hint}</span>
      </div>
      <div
        role="region"
        aria-label={title}
        tabIndex={0}
        className="h-60 overflow-auto rounded-lg border bg-surface"
      >
        <table className="w-full text-sm whitespace-nowrap">{children}</table>
      </div>
    </div>
  );
}
