import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ArrowRight, Check } from "lucide-react";
import type { ReactNode } from "react";
import { api, call, type Schemas, type Version } from "@/api";
import {
  usePreview,
  useProject,
  useScreen,
  useViewState,
  type TableProps,
} from "@/state";
import {
  Badge,
  Button,
  count,
  EmptyState,
  Notice,
  Spelling,
  Spinner,
  useDebounced,
} from "@/ui";
import { openClusters } from "./ClusterDialog";
import { Reshaping } from "./Reshaping";
import { useSteps, useTakesSteps } from "./useSteps";

type Suggestion = Schemas["Suggestion"];

/** A larger table is looked through only while the panel is open. */
const MOST_CELLS_UNASKED = 2_000_000;

function useSuggestions(
  version: Version,
  enabled: boolean,
): { found?: Suggestion[]; stale: boolean; error: Error | null } {
  const { id: project, tables } = useProject();
  const debounced = useDebounced(version.id, 200);
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: [
      "suggestions",
      project,
      debounced,
      tables.map(({ table }) => table),
    ],
    queryFn: ({ signal }) =>
      call(
        api.GET("/api/projects/{project}/versions/{version}/suggestions", {
          params: { path: { project, version: debounced } },
          signal,
        }),
      ),
    enabled,
    meta: { showsError: () => useScreen.getState().panel === "suggestions" },
    staleTime: Infinity,
    placeholderData: enabled ? keepPreviousData : undefined,
  });
  return {
    found: data,
    stale: isPlaceholderData || debounced !== version.id,
    error,
  };
}

export function SuggestionCount({ version }: TableProps): ReactNode {
  const { found } = useSuggestions(
    version,
    version.rows * version.columns.length <= MOST_CELLS_UNASKED,
  );
  const faults = found?.filter(
    ({ kind }) => kind !== "join_key" && kind !== "split_rows",
  ).length;
  return faults ? <Badge tone="accent">{faults}</Badge> : null;
}

export function Suggestions(table: TableProps): ReactNode {
  const { found, stale, error } = useSuggestions(table.version, true);
  const { loading } = usePreview();
  if (error)
    return (
      <Notice tone="bad" className="m-3">
        {error.message}
      </Notice>
    );
  if (!found)
    return (
      <p className="flex items-center gap-2 p-3 text-muted">
        <Spinner /> Looking through {count(table.version.rows, "row")}…
      </p>
    );
  if (!found.length)
    return (
      <EmptyState icon={Check} title="Nothing to suggest">
        Reins saw none of the usual faults in this table.
      </EmptyState>
    );
  return (
    <ul aria-busy={stale || loading}>
      {found.map((suggestion) => (
        <Card
          key={[suggestion.title, suggestion.column].join()}
          {...table}
          suggestion={suggestion}
          stale={stale || loading}
        />
      ))}
    </ul>
  );
}

function Card({
  suggestion,
  stale,
  ...table
}: TableProps & { suggestion: Suggestion; stale: boolean }): ReactNode {
  const { kind, title, column, examples, remedies, previews, facet } =
    suggestion;
  const { add, pending } = useSteps(table.version);
  const { change } = useViewState(table.version);
  const disabled = !useTakesSteps(table) || stale || pending;
  return (
    <li
      aria-label={column ? `${title}: ${column}` : title}
      className="border-b p-3"
    >
      <h3 className="font-semibold wrap-anywhere">{title}</h3>
      <p className="text-sm wrap-anywhere text-muted">
        {count(suggestion.count, suggestion.noun)}
        {column && (
          <>
            {" "}
            in <b className="font-medium text-ink">{column}</b>
          </>
        )}
      </p>
      <ul className="mt-1.5 rounded-md bg-canvas px-2 py-1 text-sm empty:hidden">
        {examples.map(({ before, after }, index) => (
          <li key={index} className="flex items-center gap-1.5 leading-5">
            <span className="truncate" title={before}>
              <Spelling text={before} />
            </span>
            {typeof after === "string" && (
              <>
                <ArrowRight
                  role="img"
                  aria-label="becomes"
                  className="size-3 text-faint"
                />
                <span className="truncate" title={after}>
                  <Spelling text={after} />
                </span>
              </>
            )}
          </li>
        ))}
      </ul>
      {remedies.map(
        ({ text, source }, index) =>
          previews[index] && (
            <Reshaping
              key={text}
              text={text}
              preview={previews[index]}
              likeliest={index === 0}
              disabled={disabled}
              onChoose={() => add(source)}
            />
          ),
      )}
      <div className="mt-2 flex flex-wrap gap-1 empty:hidden">
        {kind === "variants" && column && (
          <Button
            size="sm"
            disabled={disabled}
            onClick={() => openClusters(table.version, column)}
          >
            Review…
          </Button>
        )}
        {remedies.slice(previews.length).map(({ text, source }) => (
          <Button
            key={text}
            size="sm"
            disabled={disabled}
            onClick={() => add(source)}
          >
            {text}
          </Button>
        ))}
        {facet && table.current && (
          <Button
            size="sm"
            variant="ghost"
            onClick={() => change({ facets: [facet], search: undefined })}
          >
            Show the rows
          </Button>
        )}
      </div>
    </li>
  );
}
