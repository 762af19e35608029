import { ListFilter } from "lucide-react";
import { useEffect, useEffectEvent, useRef, type ReactNode } from "react";
import type { View } from "@/api";
import {
  hasFilters,
  sourceKey,
  useProject,
  useViewState,
  type TableProps,
} from "@/state";
import { Banner, Button, count, toast } from "@/ui";
import { useOpenView } from "./queries";
import { useSteps, useTakesSteps } from "./useSteps";

/** Says that the grid shows a view, and turns it into steps. */
export function ViewBanner(table: TableProps): ReactNode {
  const { version } = table;
  const { view, change, clear } = useViewState(version);
  const { open, error } = useOpenView(version);
  const { fromView, pending } = useSteps(version);
  // A step goes by the filters, so first they must pick the rows that are shown.
  const takesSteps = useTakesSteps(table) && !open?.outdated;
  useFollowSort(table);
  const reset = (
    <Button size="sm" variant="ghost" onClick={clear}>
      Clear the view
    </Button>
  );
  if (error)
    return (
      <Banner tone="bad" actions={reset}>
        <span role="alert">{error.message}</span>
      </Banner>
    );
  if (!open) return null;
  const step = (label: string, action: "keep" | "remove"): ReactNode => (
    <Button
      size="sm"
      disabled={pending}
      onClick={async () => (await fromView(view, { action })) && clear()}
    >
      {label}
    </Button>
  );
  const actions = (
    <>
      {open.outdated && (
        <Button size="sm" onClick={() => change({})}>
          Apply again
        </Button>
      )}
      {takesSteps &&
        step(hasFilters(view) ? "Keep these rows" : "Keep this order", "keep")}
      {takesSteps && hasFilters(view) && step("Remove them", "remove")}
      {reset}
    </>
  );
  return (
    <Banner icon={ListFilter} actions={actions}>
      <span role="status" aria-label="View">
        <b className="font-semibold">
          {hasFilters(view)
            ? `${open.rows.toLocaleString("en")} of ${count(version.rows, "row")}`
            : "All rows"}
        </b>
        <span className="ml-2 text-muted">{describeView(view)}</span>
      </span>
    </Banner>
  );
}

function describeView(view: View): string {
  const by = [
    ...view.facets.map(({ column }) => column),
    ...(view.search?.text ? [`“${view.search.text}”`] : []),
  ];
  const keys = view.sort.map(
    ({ column, descending }) =>
      `${column} ${descending ? "descending" : "ascending"}`,
  );
  const parts = [
    by.length &&
      `Filtered by ${by.join(", ")}; other steps still apply to all rows.`,
    keys.length && `Sorted by ${keys.join(", then ")}.`,
  ];
  return parts.filter(Boolean).join(" ");
}

/** A step such as filling down goes by the order on screen, so that order becomes a step before it. */
function useFollowSort({ version }: TableProps): void {
  const { script } = useProject();
  const { view, change } = useViewState(version);
  const { fromView } = useSteps(version);
  const waiting = script && !script.ran ? sourceKey(script) : undefined;
  const seen = useRef(waiting);
  const follow = useEffectEvent(async () => {
    if (!view.sort.length || !script) return;
    const state = await fromView(view, { action: "follow_sort" });
    if ((state?.script?.steps.length ?? 0) <= script.steps.length) return;
    change({ sort: [] });
    toast("The order on screen matters to this step, so it became a step too.");
  });
  useEffect(() => {
    if (waiting && waiting !== seen.current) void follow();
    seen.current = waiting;
  }, [waiting]);
}
