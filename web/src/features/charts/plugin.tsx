import { ChartColumn } from "lucide-react";
import type { ReactNode } from "react";
import type { Command, Plugin, Slots } from "@/plugins";
import { useScreen, type TableProps } from "@/state";
import { MenuItem } from "@/ui";
import { openChart } from "./ChartDialog";

function ChartItem({
  version,
  column,
}: TableProps & Partial<Slots["columnMenu"]>): ReactNode {
  if (!version.columns.length) return null;
  return (
    <MenuItem
      icon={ChartColumn}
      onSelect={() => openChart(version, column?.name)}
    >
      Chart…
    </MenuItem>
  );
}

function useCommands(table: TableProps | undefined): Command[] {
  if (!table?.version.columns.length) return [];
  const run = (): void => openChart(table.version, useScreen.getState().column);
  return [
    {
      title: "Chart…",
      group: "View",
      icon: ChartColumn,
      keywords: "plot graph bar line scatter",
      run,
    },
  ];
}

export default {
  slots: { tableMenu: ChartItem, columnMenu: ChartItem },
  useCommands,
} satisfies Plugin;
