import { useState, type ReactNode } from "react";
import type { ColumnInfo, Facet, Schemas } from "@/api";
import { hasChoice, useViewState, type TableProps } from "@/state";
import {
  Button,
  Checkbox,
  count,
  formatPercent,
  Input,
  Notice,
  Spelling,
  Spinner,
  useDebounced,
} from "@/ui";
import { openClusters } from "./ClusterDialog";
import { Histogram } from "./Histogram";
import { openMerge } from "./MergeDialog";
import { useDetails } from "./queries";
import { useTakesSteps } from "./useSteps";

type Details = Schemas["ColumnDetails"];

interface Props extends TableProps {
  column: ColumnInfo;
  /** With its statistics and patterns. */
  whole?: boolean;
}

/** A longer list of values gets a box to narrow it. */
const FEW = 12;

export function FacetCard({ column, whole, ...table }: Props): ReactNode {
  const { name } = column;
  const { view, setFacet } = useViewState(table.version);
  const [find, setFind] = useState("");
  const { data, error } = useDetails(
    table.version,
    name,
    useDebounced(find, 120),
  );
  const facet: Facet = view.facets.find((facet) => facet.column === name) ?? {
    column: name,
  };
  const set = (part: Partial<Facet>): void => setFacet({ ...facet, ...part });
  return (
    <section
      aria-label={`Facet ${name}`}
      className="flex flex-col gap-2.5 border-b p-3"
    >
      {!whole && <h3 className="truncate font-semibold">{name}</h3>}
      {error && <Notice tone="bad">{error.message}</Notice>}
      {!data && !error && <Spinner />}
      {data && (
        <>
          {whole && <Statistics details={data} />}
          {data.profile.bins.length > 1 && (
            <Histogram bins={data.profile.bins} facet={facet} onChange={set} />
          )}
          {data.profile.distinct > FEW && (
            <Input
              type="search"
              aria-label={`Find a value of ${name}`}
              placeholder="Find a value…"
              value={find}
              onChange={(event) => setFind(event.target.value)}
            />
          )}
          <Values details={data} facet={facet} onChange={set} />
          <Actions {...table} column={column} facet={facet} details={data} />
          {(whole || Boolean(facet.patterns?.length)) && (
            <Patterns details={data} facet={facet} onChange={set} />
          )}
        </>
      )}
    </section>
  );
}

function Statistics({
  details: { profile, statistics },
}: {
  details: Details;
}): ReactNode {
  const part = (amount: number): string =>
    `${amount.toLocaleString("en")} (${formatPercent(amount, profile.rows)})`;
  const lines = [
    { name: "Blank", value: part(profile.missing) },
    { name: "Distinct", value: part(profile.distinct) },
    ...statistics,
  ];
  return (
    <dl className="text-sm tabular-nums">
      {lines.map(({ name, value }) => (
        <div key={name} className="flex justify-between gap-3 leading-5">
          <dt className="shrink-0 text-muted">{name}</dt>
          <dd className="truncate">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

interface ListProps {
  details: Details;
  facet: Facet;
  onChange: (part: Partial<Facet>) => void;
}

function Values({
  details: { values, found, profile },
  facet,
  onChange,
}: ListProps): ReactNode {
  // A chosen value stays in the list, so that it can be unticked, also when other facets hide it.
  const hidden = (facet.values ?? []).filter(
    (text) => !values.some((value) => value.text === text),
  );
  return (
    <div
      role="group"
      aria-label="Values"
      className="-mx-1 max-h-64 overflow-y-auto"
    >
      {(profile.missing > 0 || facet.blanks) && (
        <Choice
          text=""
          count={profile.missing}
          rows={profile.rows}
          checked={Boolean(facet.blanks)}
          onToggle={() => onChange({ blanks: !facet.blanks })}
        />
      )}
      {[...hidden.map((text) => ({ text, count: undefined })), ...values].map(
        (value) => (
          <Choice
            key={value.text}
            {...value}
            rows={profile.rows}
            checked={Boolean(facet.values?.includes(value.text))}
            onToggle={() =>
              onChange({ values: toggleItem(facet.values, value.text) })
            }
          />
        ),
      )}
      {found > values.length && (
        <p className="p-1 text-sm text-faint">
          And {count(found - values.length, "rarer value")}.
        </p>
      )}
    </div>
  );
}

function Patterns({
  details: { patterns, profile },
  facet,
  onChange,
}: ListProps): ReactNode {
  if (!patterns.length) return null;
  return (
    <div role="group" aria-label="Patterns" className="-mx-1">
      <p className="eyebrow px-1 pb-1">
        Patterns (A capital, a lower case, 9 digit)
      </p>
      {patterns.map((pattern) => (
        <Choice
          key={pattern.text}
          {...pattern}
          rows={profile.rows}
          checked={Boolean(facet.patterns?.includes(pattern.text))}
          onToggle={() =>
            onChange({ patterns: toggleItem(facet.patterns, pattern.text) })
          }
        />
      ))}
    </div>
  );
}

interface ChoiceProps {
  text: string;
  count?: number;
  rows: number;
  checked: boolean;
  onToggle: () => void;
}

function Choice({
  text,
  count,
  rows,
  checked,
  onToggle,
}: ChoiceProps): ReactNode {
  return (
    <Checkbox
      className="relative h-6 rounded-md px-1 hover:bg-hover"
      checked={checked}
      onChange={onToggle}
    >
      <span className="min-w-0 grow truncate" title={text}>
        <Spelling text={text} />
      </span>
      <span className="text-sm text-muted tabular-nums">
        {count?.toLocaleString("en")}
      </span>
      <span
        className="absolute bottom-0 left-6.5 h-0.5 rounded-full bg-accent/40"
        style={{ width: `${(85 * (count ?? 0)) / Math.max(1, rows)}%` }}
      />
    </Checkbox>
  );
}

function Actions({
  column,
  facet,
  details,
  ...table
}: TableProps & {
  column: ColumnInfo;
  facet: Facet;
  details: Details;
}): ReactNode {
  const { setFacet } = useViewState(table.version);
  const takesSteps = useTakesSteps(table);
  const values = facet.invert ? [] : (facet.values ?? []);
  const clear = (): void => setFacet({ column: column.name });
  const commonestFirst = [
    ...new Set([
      ...details.values
        .map(({ text }) => text)
        .filter((text) => values.includes(text)),
      ...values,
    ]),
  ];
  return (
    <div className="flex flex-wrap gap-1 empty:hidden">
      {takesSteps && values.length > 0 && (
        <Button
          size="sm"
          onClick={() =>
            openMerge(table.version, column.name, commonestFirst, clear)
          }
        >
          {values.length > 1 ? "Merge…" : "Change…"}
        </Button>
      )}
      {takesSteps && column.kind === "text" && details.profile.distinct > 1 && (
        <Button
          size="sm"
          onClick={() => openClusters(table.version, column.name)}
        >
          Cluster…
        </Button>
      )}
      {hasChoice(facet) && (
        <>
          <Button
            size="sm"
            variant="ghost"
            aria-pressed={Boolean(facet.invert)}
            onClick={() => setFacet({ ...facet, invert: !facet.invert })}
          >
            Invert
          </Button>
          <Button size="sm" variant="ghost" onClick={clear}>
            Reset
          </Button>
        </>
      )}
    </div>
  );
}

function toggleItem(items: string[] | undefined, item: string): string[] {
  return items?.includes(item)
    ? items.filter((other) => other !== item)
    : [...(items ?? []), item];
}
