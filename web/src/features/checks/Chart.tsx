import clsx from "clsx";
import { useState, type KeyboardEvent, type ReactNode } from "react";
import type { Schemas, StepView } from "@/api";
import { isBroken, summariseFindings, type Finding } from "./findings";
import { samePlace, type Place } from "./focus";
import { Glyph, stateInWords, STATUSES } from "./Glyph";
import { markAfter } from "./navigation";
import type { Report } from "./useChecks";

type Mark = Schemas["Mark"];
type Column = Schemas["ChartColumn"];

interface Props {
  report: Report;
  steps: StepView[];
  place?: Place;
  /** For the narrow script card, where sentences are cut to one line. */
  compact?: boolean;
  onPick: (place: Place) => void;
}

/** The width of a column, in pixels. */
const PITCH = 30;

function nameOf({ name }: Column): string {
  return name ?? "(rows)";
}

/** A row for each step and a column for each data column. Both keep their labels in sight. */
export function Chart({
  report: { chart, findings },
  steps,
  place,
  compact,
  onPick,
}: Props): ReactNode {
  const { columns, marks } = chart;
  const [focus, setFocus] = useState<number>();
  const placeAt = ({ step, column }: Mark): Place => ({
    step,
    table: columns[column]?.table ?? "",
    column: columns[column]?.name ?? undefined,
  });
  const firstFailure = marks.findIndex(({ state }) => state === "arises");
  const entry = Math.min(focus ?? Math.max(firstFailure, 0), marks.length - 1);
  const chosen = columns.findIndex(
    ({ table, name }) =>
      table === place?.table && (name ?? undefined) === place.column,
  );
  const label = clsx(
    "sticky left-0 z-10 shrink-0 border-r pr-2",
    compact ? "w-36" : "w-72",
  );

  function move(event: KeyboardEvent<HTMLElement>): void {
    const next = markAfter(marks, entry, event.key);
    if (next === undefined) return;
    event.preventDefault();
    event.currentTarget
      .querySelector<HTMLElement>(`[data-mark="${next}"]`)
      ?.focus();
  }

  const row = (step: number, words: ReactNode): ReactNode => {
    const own = marks.flatMap((mark, index) =>
      mark.step === step ? [{ mark, index }] : [],
    );
    const [first, last] = [
      own[0]?.mark.column ?? 0,
      own.at(-1)?.mark.column ?? 0,
    ];
    const fill = place?.step === step ? "bg-accent-soft" : "bg-surface";
    return (
      <div
        key={step}
        data-testid={`chart-step-${step}`}
        aria-current={place?.step === step || undefined}
        className={clsx("flex min-h-7 border-b", fill)}
      >
        <div
          className={clsx(
            label,
            fill,
            "flex items-center gap-1.5 py-0.5 pl-1.5 text-sm",
          )}
        >
          <span className="w-4 shrink-0 text-right text-xs font-semibold text-muted tabular-nums">
            {step || ""}
          </span>
          {words}
        </div>
        <Lanes columns={columns} chosen={chosen}>
          <span
            className="absolute top-1/2 h-px bg-faint"
            style={{
              left: (first + 0.5) * PITCH,
              width: (last - first) * PITCH,
            }}
          />
          {own.map(({ mark, index }) => (
            <MarkButton
              key={index}
              mark={mark}
              index={index}
              place={placeAt(mark)}
              pressed={samePlace(place, placeAt(mark))}
              reachable={index === entry}
              onFocus={() => setFocus(index)}
              onPick={onPick}
            />
          ))}
        </Lanes>
      </div>
    );
  };

  return (
    <div
      role="group"
      aria-label="Chart of steps and columns"
      onKeyDown={move}
      className={clsx(
        "relative isolate min-h-0 scroll-pt-28 scroll-pb-14 overflow-auto rounded-lg border bg-surface",
        compact ? "max-h-72 scroll-pl-40" : "scroll-pl-76",
      )}
    >
      <div className="w-max min-w-full">
        <Heading columns={columns} chosen={chosen} label={label} />
        {marks[0]?.step === 0 &&
          row(0, <span className="text-muted">The file as it was read</span>)}
        {steps.map((step, index) =>
          row(
            index + 1,
            <Words
              step={step}
              compact={compact}
              column={place?.step === index + 1 ? place.column : undefined}
            />,
          ),
        )}
        <Totals
          columns={columns}
          findings={findings}
          chosen={chosen}
          label={label}
        />
      </div>
    </div>
  );
}

interface MarkProps {
  mark: Mark;
  index: number;
  place: Place;
  pressed: boolean;
  /** The one mark that the Tab key reaches; the arrow keys lead to the others. */
  reachable: boolean;
  onFocus: () => void;
  onPick: Props["onPick"];
}

function MarkButton({
  mark,
  index,
  place,
  pressed,
  reachable,
  onFocus,
  onPick,
}: MarkProps): ReactNode {
  const who = mark.step
    ? `Step ${mark.step} ${mark.writes ? "writes" : "reads"}`
    : "The file has";
  const words = [
    `${who} ${place.column ?? "the rows"} of ${place.table}`,
    stateInWords(mark),
  ]
    .filter(Boolean)
    .join(": ");
  return (
    <button
      type="button"
      data-mark={index}
      title={words}
      aria-label={words}
      aria-pressed={pressed}
      tabIndex={reachable ? 0 : -1}
      onFocus={onFocus}
      onClick={() => onPick(place)}
      className="absolute top-1/2 grid size-6 -translate-1/2 place-items-center rounded-md hover:bg-ink/10 aria-pressed:ring-2 aria-pressed:ring-accent"
      style={{ left: (mark.column + 0.5) * PITCH }}
    >
      <Glyph {...mark} />
    </button>
  );
}

function Words({
  step: { sentence, off },
  compact,
  column,
}: {
  step: StepView;
  compact?: boolean;
  column?: string;
}): ReactNode {
  return (
    <span
      title={sentence.text}
      className={clsx(
        "min-w-0 leading-4",
        compact ? "truncate" : "line-clamp-3",
        off && "text-faint line-through",
      )}
    >
      {sentence.parts.map((part, index) =>
        column !== undefined && part.value === column ? (
          <mark
            key={index}
            className="rounded-sm bg-accent px-0.5 text-on-accent"
          >
            {part.text}
          </mark>
        ) : (
          part.text
        ),
      )}
    </span>
  );
}

interface LaneProps {
  columns: Column[];
  /** The position of the highlighted column, or -1. */
  chosen: number;
}

/** The area of one row, with a faint line down the middle of each column. */
function Lanes({
  columns,
  chosen,
  children,
}: LaneProps & { children: ReactNode }): ReactNode {
  const middle = PITCH / 2;
  return (
    <div
      className="relative shrink-0"
      style={{
        width: columns.length * PITCH,
        backgroundImage: `repeating-linear-gradient(90deg, transparent 0 ${middle - 0.5}px, var(--color-line) 0 ${middle + 0.5}px, transparent 0 ${PITCH}px)`,
      }}
    >
      {chosen >= 0 && (
        <span
          className="absolute inset-y-0 bg-accent/12"
          style={{ left: chosen * PITCH, width: PITCH }}
        />
      )}
      {children}
    </div>
  );
}

function Heading({
  columns,
  chosen,
  label,
}: LaneProps & { label: string }): ReactNode {
  const tables = [...new Set(columns.map(({ table }) => table))];
  const longest = Math.max(
    0,
    ...columns.map((column) => nameOf(column).length),
  );
  return (
    <div className="sticky top-0 z-20 flex border-b bg-surface">
      <div className={clsx(label, "bg-surface")} />
      {tables.map((table) => {
        const own = columns.filter((column) => column.table === table);
        return (
          <div
            key={table}
            className="shrink-0 shadow-[1px_0_var(--color-line-strong)]"
            style={{ width: own.length * PITCH }}
          >
            <div
              title={table}
              className="truncate bg-hover px-1 text-xs font-semibold"
            >
              {table}
            </div>
            <div
              className="flex"
              style={{ height: Math.min(96, 14 + longest * 6.5) }}
            >
              {own.map((column) => (
                <div
                  key={nameOf(column)}
                  title={nameOf(column)}
                  className={clsx(
                    "rotate-180 truncate py-1 text-xs [writing-mode:vertical-rl]",
                    columns[chosen] === column
                      ? "bg-accent/12 font-semibold text-ink"
                      : "text-muted",
                  )}
                  style={{ width: PITCH, lineHeight: `${PITCH}px` }}
                >
                  {nameOf(column)}
                </div>
              ))}
            </div>
          </div>
        );
      })}
    </div>
  );
}

function Totals({
  columns,
  findings,
  chosen,
  label,
}: LaneProps & { findings: Finding[]; label: string }): ReactNode {
  return (
    <div
      data-testid="chart-totals"
      className="sticky bottom-0 z-20 flex bg-surface py-0.5 text-xs leading-4 tabular-nums shadow-[0_-1px_var(--color-line)]"
    >
      <div className={clsx(label, "bg-surface text-right text-muted")}>
        Checks broken
        <br />
        Passed, in %
      </div>
      {columns.map((column, index) => {
        const own = column.findings.flatMap((at) => findings[at] ?? []);
        const { status, text } = summariseFindings(own);
        const claims = own.filter((finding) => finding.status !== "guard");
        const passed = claims.filter((finding) => finding.status === "pass");
        return (
          <div
            key={index}
            title={`${nameOf(column)}: ${text}`}
            className={clsx(
              "shrink-0 text-center",
              index === chosen && "bg-accent/12",
              status && STATUSES[status].text,
            )}
            style={{ width: PITCH }}
          >
            {status && (
              <>
                <b>{own.filter(isBroken).length}</b>
                <br />
                {claims.length
                  ? Math.floor((100 * passed.length) / claims.length)
                  : "–"}
              </>
            )}
          </div>
        );
      })}
    </div>
  );
}
