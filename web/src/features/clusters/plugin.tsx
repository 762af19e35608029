import { Group } from "lucide-react";
import type { ReactNode } from "react";
import { useTakesSteps } from "@/features/explore/useSteps";
import {
  useScreen,
  type Command,
  type Plugin,
  type Slots,
  type TableProps,
} from "@/shell";
import { MenuItem } from "@/ui";
import { openClusters } from "./ClusterDialog";

function ClusterItem({ column, ...table }: Slots["columnMenu"]): ReactNode {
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

function useCommands(table: TableProps | undefined): Command[] {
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

export default {
  slots: { columnMenu: ClusterItem },
  useCommands,
} satisfies Plugin;
