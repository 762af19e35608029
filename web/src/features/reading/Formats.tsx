import {
  Braces,
  Database,
  FileSpreadsheet,
  FileText,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import { useProject, type TableProps } from "@/state";
import { download, downloadOrExplain, MenuItem, SubMenu, toast } from "@/ui";

const OTHERS: { format: string; label: string; icon: LucideIcon }[] = [
  { format: "tsv", label: "Separated by tabs", icon: FileText },
  { format: "json", label: "JSON", icon: Braces },
  { format: "jsonl", label: "JSON Lines", icon: Braces },
  { format: "parquet", label: "Parquet", icon: Database },
  { format: "sqlite", label: "SQLite", icon: Database },
];
const LARGE_ROWS = 50_000;

function downloadWorkbook(url: string, name: string, rows: number): void {
  if (rows > LARGE_ROWS) toast("Making the workbook…", "neutral");
  downloadOrExplain(url, `${name}.xlsx`);
}

export function Formats({
  version,
  url,
}: TableProps & { url: (format: string) => string }): ReactNode {
  const project = useProject();
  const rows = project.tables.reduce((sum, table) => sum + table.rows, 0);
  return (
    <>
      <MenuItem
        icon={FileSpreadsheet}
        hint=".xlsx"
        onSelect={() =>
          downloadWorkbook(url("xlsx"), version.name, version.rows)
        }
      >
        Excel workbook
      </MenuItem>
      <SubMenu icon={FileText} label="Other formats">
        <MenuItem
          icon={FileSpreadsheet}
          hint=".csv"
          onSelect={() => download(url("excel_csv"))}
        >
          Excel’s kind of CSV
        </MenuItem>
        {OTHERS.map(({ format, label, icon }) => (
          <MenuItem
            key={format}
            icon={icon}
            hint={`.${format}`}
            onSelect={() => download(url(format))}
          >
            {label}
          </MenuItem>
        ))}
        {project.tables.length > 1 && !project.outputs.length && (
          <MenuItem
            icon={FileSpreadsheet}
            hint=".xlsx"
            onSelect={() =>
              downloadWorkbook(
                `/api/projects/${project.id}/workbook`,
                project.name,
                rows,
              )
            }
          >
            All tables, in one workbook
          </MenuItem>
        )}
      </SubMenu>
    </>
  );
}
