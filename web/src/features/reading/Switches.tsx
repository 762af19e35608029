import type { ReactNode } from "react";
import { Checkbox } from "@/ui";
import type { ChoiceProps } from "./Choices";
import { GRIDS, type ReadOptions, type Source } from "./useReading";

type Switch = {
  [Key in keyof ReadOptions]-?: ReadOptions[Key] extends boolean | undefined
    ? Key
    : never;
}[keyof ReadOptions];

const SWITCHES: { key: Switch; label: string; formats?: Source["format"][] }[] =
  [
    { key: "all_text", label: "Read every cell as text" },
    { key: "trim", label: "Remove stray spaces" },
    { key: "decimal_comma", label: "Decimal commas", formats: GRIDS },
    { key: "keep_empty_rows", label: "Keep empty rows", formats: GRIDS },
    { key: "keep_empty_columns", label: "Keep empty columns", formats: GRIDS },
    { key: "keep_notes", label: "Keep footnotes", formats: GRIDS },
    { key: "drop_totals", label: "Leave out totals", formats: GRIDS },
    {
      key: "drop_hidden",
      label: "Leave out hidden rows",
      formats: ["workbook"],
    },
    {
      key: "fill_merged",
      label: "Repeat merged values",
      formats: ["workbook", "html", "web_archive"],
    },
    {
      key: "split_lists",
      label: "Give list items their own columns",
      formats: ["json"],
    },
    {
      key: "keep_codes",
      label: "Show codes in place of their labels",
      formats: ["spss", "stata"],
    },
    // These come from a notice's offer, and show only so that it can be taken back.
    { key: "keep_merged", label: "Keep merged labels once", formats: [] },
    { key: "one_table", label: "Read as one table", formats: [] },
    { key: "stack", label: "Put tables under one another", formats: [] },
  ];

/** The options that are on or off. */
export function Switches({
  options,
  source,
  onChange,
}: ChoiceProps): ReactNode {
  const shown = SWITCHES.filter(
    ({ key, formats }) =>
      options[key] || (formats?.includes(source.format) ?? true),
  );
  const dated = options.serial_dates ?? [];
  return (
    <div className="flex flex-wrap gap-x-4 gap-y-1.5">
      {shown.map(({ key, label }) => (
        <Checkbox
          key={key}
          checked={options[key] ?? false}
          onChange={({ target }) =>
            onChange({ ...options, [key]: target.checked })
          }
        >
          {label}
        </Checkbox>
      ))}
      {dated.map((column) => (
        <Checkbox
          key={column}
          checked
          onChange={() =>
            onChange({
              ...options,
              serial_dates: dated.filter((other) => other !== column),
            })
          }
        >
          Read {column} as dates
        </Checkbox>
      ))}
    </div>
  );
}
