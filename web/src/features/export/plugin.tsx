import { Code, FileText } from "lucide-react";
import type { ReactNode } from "react";
import type { Command, Plugin } from "@/plugins";
import { MenuItem, openDialog } from "@/ui";
import { CodeDialog } from "./CodeDialog";
import { ReportDialog } from "./ReportDialog";

function useCommands(): Command[] {
  return [
    {
      title: "Export as code…",
      group: "Script",
      icon: Code,
      keywords: "python pandas notebook sql duckdb spark",
      run: () => openDialog((close) => <CodeDialog close={close} />),
    },
    {
      title: "Make a report…",
      group: "Script",
      icon: FileText,
      keywords: "audit html",
      run: () => openDialog((close) => <ReportDialog close={close} />),
    },
  ];
}

function ExportItems(): ReactNode {
  return useCommands().map(({ title, icon, run }) => (
    <MenuItem key={title} icon={icon} onSelect={run}>
      {title}
    </MenuItem>
  ));
}

export default {
  slots: { scriptMenu: ExportItems },
  useCommands,
} satisfies Plugin;
