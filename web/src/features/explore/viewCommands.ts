import { ArrowUpDown, ListFilter } from "lucide-react";
import type { Version } from "@/api";
import type { Command } from "@/plugins";
import { hasFilters, useScreen, useViewState, type TableProps } from "@/state";
import { useOpenView } from "./queries";
import { useSteps, useTakesSteps } from "./useSteps";

const NO_TABLE: Version = {
  id: "",
  name: "",
  table: "",
  rows: 0,
  columns: [],
  notices: [],
  is_whole_file: false,
  is_damaged: false,
};

/** What the view's banner and a column's menu do to the view. */
export function useViewCommands(table: TableProps | undefined): Command[] {
  const { version = NO_TABLE, current = false } = table ?? {};
  const { view, change, clear } = useViewState(version);
  const { open } = useOpenView(version);
  const { fromView } = useSteps(version);
  const takesSteps =
    useTakesSteps({ version, current }) && open && !open.outdated;
  const selected = useScreen((screen) => screen.column);
  const column = (
    version.columns.find(({ name }) => name === selected) ?? version.columns[0]
  )?.name;
  if (column === undefined) return [];
  const commands: Command[] = [false, true].map((descending) => ({
    title: `Sort the view by ${column} ${descending ? "descending" : "ascending"}`,
    group: "View",
    icon: ArrowUpDown,
    run: () => change({ sort: [{ column, descending }] }),
  }));
  const add = (title: string, run: () => unknown): unknown =>
    commands.push({
      title,
      group: "View",
      icon: ListFilter,
      keywords: "filter view",
      run,
    });
  const step = (action: "keep" | "remove") => async () =>
    (await fromView(view, { action })) && clear();
  if (takesSteps)
    add(hasFilters(view) ? "Keep these rows" : "Keep this order", step("keep"));
  if (takesSteps && hasFilters(view)) add("Remove these rows", step("remove"));
  if (open) add("Clear the view", clear);
  return commands;
}
