import {
  ArrowDownWideNarrow,
  ArrowUpNarrowWide,
  Blocks,
  Columns3,
  Combine,
  Filter,
  Rows3,
  Shapes,
  SlidersHorizontal,
  Table2,
  TextCursorInput,
  Wand2,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import { bracketName } from "@/api/formula";
import type { Command, Slots } from "@/plugins";
import { useProject, useScreen, useScript, type TableProps } from "@/state";
import { Button, Menu, MenuItem, MenuSeparator, SubMenu } from "@/ui";
import { newStep, type Form } from "./draft";
import { openStepForm } from "./StepDialog";
import { useForms } from "./useForms";

const ICONS: Record<string, LucideIcon> = {
  Rows: Rows3,
  Columns: Columns3,
  Cells: TextCursorInput,
  Reshape: Shapes,
  Tables: Combine,
  Report: Table2,
};

/** The steps in a column's own menu. */
const COLUMN_STEPS: [label: string, icon: LucideIcon, ops: string[]][] = [
  [
    "Clean",
    Wand2,
    [
      "trim",
      "change_case",
      "replace",
      "recode",
      "fill",
      "convert",
      "round",
      "format",
      "pad",
      "dedupe",
    ],
  ],
  [
    "Split and combine",
    Blocks,
    [
      "split",
      "split_rows",
      "extract",
      "concatenate",
      "join_rows",
      "bin",
      "summarise",
      "unpivot",
      "join",
    ],
  ],
  ["Count", Table2, ["frequencies", "crosstab"]],
];

/** What spreadsheets and their users call a step. */
const OTHER_NAMES: Partial<Record<string, string>> = {
  join: "lookup vlookup xlookup merge match",
  append: "stack union",
  summarise: "group total subtotal summary",
  dedupe: "duplicates unique",
  split: "text to columns",
  unpivot: "melt",
};

/** A step that needs one of the script's lists is made elsewhere, together with that list. */
function canStart({ fields }: Form): boolean {
  return !fields.some(({ kind, optional }) => kind === "list" && !optional);
}

function open(
  form: Form,
  { version }: TableProps,
  column = useScreen.getState().column,
): void {
  const known = version.columns.some(({ name }) => name === column);
  openStepForm(form, newStep(form, version.table, known ? column : undefined));
}

export function StepMenus(table: TableProps): ReactNode {
  const forms = useForms();
  const { recording } = useProject();
  return (
    <div className="mr-1 flex border-r pr-1.5">
      {[...new Set(forms.map(({ group }) => group))].map((group) => (
        <Menu
          key={group}
          trigger={
            <Button
              variant="ghost"
              className="px-2!"
              disabled={Boolean(recording)}
            >
              {group}
            </Button>
          }
        >
          {forms
            .filter((form) => form.group === group && canStart(form))
            .map((form) => (
              <MenuItem key={form.op} onSelect={() => open(form, table)}>
                {form.title}…
              </MenuItem>
            ))}
        </Menu>
      ))}
    </div>
  );
}

export function ColumnSteps({
  column: { name },
  ...table
}: Slots["columnMenu"]): ReactNode {
  const forms = useForms();
  const { edit } = useScript();
  const { recording } = useProject();
  if (recording) return null;
  const tables = [table.version.table];
  const formsOf = (ops: string[]): Form[] =>
    ops.flatMap((op) => forms.find((form) => form.op === op) ?? []);
  const sort = (descending: boolean): unknown =>
    edit({
      action: "add",
      step: { op: "sort", tables, by: [{ column: name, descending }] },
    });
  return (
    <>
      <MenuSeparator />
      <MenuItem icon={ArrowUpNarrowWide} onSelect={() => sort(false)}>
        Sort the table ascending
      </MenuItem>
      <MenuItem icon={ArrowDownWideNarrow} onSelect={() => sort(true)}>
        Sort the table descending
      </MenuItem>
      <MenuItem
        icon={Filter}
        onSelect={() =>
          formsOf(["filter"]).forEach((form) =>
            openStepForm(form, { tables, condition: `${bracketName(name)} ` }),
          )
        }
      >
        Filter rows…
      </MenuItem>
      {COLUMN_STEPS.map(([label, icon, ops]) => (
        <SubMenu key={label} label={label} icon={icon}>
          {formsOf(ops).map((form) => (
            <MenuItem key={form.op} onSelect={() => open(form, table, name)}>
              {form.title}…
            </MenuItem>
          ))}
        </SubMenu>
      ))}
    </>
  );
}

export function StepOptions({ step, index }: Slots["stepMenu"]): ReactNode {
  const json = step.step as Record<string, unknown>;
  const form = useForms().find(({ op }) => op === json.op);
  return (
    form && (
      <MenuItem
        icon={SlidersHorizontal}
        onSelect={() => openStepForm(form, json, index)}
      >
        All options…
      </MenuItem>
    )
  );
}

export function useStepCommands(table: TableProps | undefined): Command[] {
  const forms = useForms();
  if (!table) return [];
  return forms.filter(canStart).map((form) => ({
    title: `${form.title}…`,
    group: form.group,
    icon: ICONS[form.group],
    keywords: `${form.op} ${OTHER_NAMES[form.op] ?? ""}`,
    run: () => open(form, table),
  }));
}
