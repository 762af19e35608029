import { Group } from "lucide-react";
import type { ReactNode } from "react";
import type { Command, Slots } from "@/plugins";
import { useScreen, type TableProps } from "@/state";
import { MenuItem } from "@/ui";
import { openClusters } from "./ClusterDialog";
import { useTakesSteps } from "./useSteps";

export function ClusterItem({
  column,
  ...table
}: Slots["columnMenu"]): ReactNode {
  if (!useTakesSteps(table) || column.kind !== "text") return null;
  return (
    <MenuItem
      icon={Group}
      onSelect={() => openClusters(table.version, column.name)}
    >
      Cluster spellings…
    </MenuItem>
  );
}

export function useClusterCommands(table: TableProps | undefined): Command[] {
  const selected = useScreen((screen) => screen.column);
  const texts = table?.version.columns.filter(({ kind }) => kind === "text");
  const column = texts?.find(({ name }) => name === selected) ?? texts?.[0];
  if (!table?.current || !column) return [];
  return [
    {
      title: `Cluster the spellings of ${column.name}…`,
      group: "Cells",
      icon: Group,
      keywords: "variants merge typos",
      run: () => openClusters(table.version, column.name),
    },
  ];
}
