import clsx from "clsx";
import { useState, type ReactNode } from "react";
import type { Facet, Schemas } from "@/api";
import { count, Input } from "@/ui";

type Bin = Schemas["HistogramBin"];

interface Props {
  bins: Bin[];
  facet: Facet;
  onChange: (part: Partial<Facet>) => void;
}

/** Numbers compare as numbers; dates in their standard spelling compare as text. */
function isBefore(a: string, b: string): boolean {
  return Number.isNaN(Number(a) + Number(b)) ? a < b : Number(a) < Number(b);
}

/** A click chooses a bar's range, and a click with Shift widens the range to it. */
export function Histogram({
  bins,
  facet: { from, to },
  onChange,
}: Props): ReactNode {
  const tallest = Math.max(1, ...bins.map((bin) => bin.count));
  const isOutside = (bin: Bin): boolean =>
    Boolean((from && isBefore(bin.to, from)) || (to && isBefore(to, bin.from)));

  function choose(bin: Bin, widen: boolean): void {
    if (widen && from && to)
      onChange(isBefore(bin.from, from) ? { from: bin.from } : { to: bin.to });
    else if (from === bin.from && to === bin.to)
      onChange({ from: undefined, to: undefined });
    else onChange({ from: bin.from, to: bin.to });
  }

  return (
    <div role="group" aria-label="Range">
      <div className="mb-1.5 flex h-14 gap-px border-b">
        {bins.map((bin, index) => {
          const label = `${bin.from === bin.to ? bin.from : `${bin.from} to ${bin.to}`}: ${count(bin.count, "row")}`;
          if (!bin.from) return <span key={index} className="flex-1" />;
          return (
            <button
              key={index}
              type="button"
              tabIndex={-1}
              title={label}
              aria-label={label}
              onClick={(event) => choose(bin, event.shiftKey)}
              className="flex flex-1 items-end hover:bg-hover"
            >
              <span
                className={clsx(
                  "w-full rounded-t-xs",
                  isOutside(bin) ? "bg-line-strong" : "bg-accent/70",
                  bin.count > 0 && "min-h-0.5",
                )}
                style={{ height: `${(100 * bin.count) / tallest}%` }}
              />
            </button>
          );
        })}
      </div>
      <div className="flex items-center gap-1.5 text-muted">
        <Bound
          label="From"
          value={from}
          hint={bins[0]?.from}
          onChange={(from) => onChange({ from })}
        />
        to
        <Bound
          label="To"
          value={to}
          hint={bins.at(-1)?.to}
          onChange={(to) => onChange({ to })}
        />
      </div>
    </div>
  );
}

interface BoundProps {
  label: string;
  value?: string | null;
  hint?: string;
  onChange: (value: string) => void;
}

/** Takes effect on Enter or on leaving it, since half a date is not one. */
function Bound({ label, value, hint, onChange }: BoundProps): ReactNode {
  const [typed, setTyped] = useState<string>();
  function commit(): void {
    if (typed !== undefined) onChange(typed.trim());
    setTyped(undefined);
  }
  return (
    <Input
      aria-label={label}
      placeholder={hint}
      className="text-ink"
      value={typed ?? value ?? ""}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={commit}
      onKeyDown={({ key }) => key === "Enter" && commit()}
    />
  );
}
