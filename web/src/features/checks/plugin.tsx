import { ListChecks } from "lucide-react";
import type { ReactNode } from "react";
import type { Command, Plugin } from "@/plugins";
import type { TableProps } from "@/state";
import { MenuItem } from "@/ui";
import { openChecks } from "./ChecksDialog";
import { Repairs } from "./Repairs";
import { ChecksBadge, ScriptChecks } from "./ScriptChecks";

function CheckTable({ version, current }: TableProps): ReactNode {
  return (
    <MenuItem
      icon={ListChecks}
      disabled={!current}
      onSelect={() => openChecks({ table: version.table })}
    >
      Check against a description…
    </MenuItem>
  );
}

function useCommands(shown: TableProps | undefined): Command[] {
  if (!shown) return [];
  const command = {
    group: "Checks",
    icon: ListChecks,
    keywords: "test validate expect chart",
  };
  return [
    { ...command, title: "Show the checks", run: () => openChecks() },
    {
      ...command,
      title: "Check this table against a description",
      run: () => openChecks({ table: shown.version.table }),
    },
  ];
}

export default {
  slots: {
    scriptBadge: ChecksBadge,
    scriptFooter: ScriptChecks,
    message: Repairs,
    tableMenu: CheckTable,
  },
  useCommands,
} satisfies Plugin;
