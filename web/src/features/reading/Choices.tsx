import type { ReactNode } from "react";
import { Checkbox, Field, Input, Select } from "@/ui";
import type { ReadOptions, Trial } from "./useReading";

type Source = Trial["source"];
type Switch = {
  [Key in keyof ReadOptions]-?: ReadOptions[Key] extends boolean | undefined
    ? Key
    : never;
}[keyof ReadOptions];

const DELIMITERS: Record<string, string> = {
  ",": "Comma",
  ";": "Semicolon",
  "\t": "Tab",
  "|": "Bar",
  " ": "Space",
  aligned: "Spaces that line up",
  none: "None",
};
const QUOTES: Record<string, string> = {
  '"': 'Double (")',
  "'": "Single (')",
  none: "None",
};
const ENCODINGS: Record<string, string> = {
  "UTF-8": "UTF-8",
  "UTF-16LE": "UTF-16",
  "windows-1252": "Western",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "windows-1257": "Baltic",
  macintosh: "Mac Roman",
  Shift_JIS: "Japanese",
  GBK: "Simplified Chinese",
  Big5: "Traditional Chinese",
  "EUC-KR": "Korean",
};
const GRIDS: Source["format"][] = ["delimited", "workbook"];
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
      formats: ["workbook"],
    },
    {
      key: "split_lists",
      label: "Give list items their own columns",
      formats: ["json"],
    },
  ];

interface Props {
  options: ReadOptions;
  source: Source;
  onChange: (options: ReadOptions) => void;
}

/** The controls for the options that apply to this kind of file. */
export function Choices({ options, source, onChange }: Props): ReactNode {
  const set = (change: ReadOptions): void =>
    onChange({ ...options, ...change });
  const picker = (
    label: string,
    key: "delimiter" | "quote" | "encoding",
    names: Record<string, string>,
    detected?: string | null,
  ): ReactNode => (
    <Field label={label}>
      <Select
        value={options[key] ?? ""}
        onChange={(event) => set({ [key]: event.target.value || undefined })}
      >
        <option value="">
          {detected && !options[key] ? (names[detected] ?? detected) : "Detect"}
        </option>
        {Object.entries(names).map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </Select>
    </Field>
  );
  const counter = (
    label: string,
    key: "header_row" | "header_rows",
    least: number,
  ): ReactNode => (
    <Field label={label}>
      <Input
        type="number"
        min={least}
        placeholder="Detect"
        value={options[key] ?? ""}
        onChange={({ target }) =>
          set({
            [key]:
              target.value && target.validity.valid
                ? Number(target.value)
                : undefined,
          })
        }
      />
    </Field>
  );
  return (
    <div className="space-y-3">
      <div className="grid grid-cols-3 gap-2 empty:hidden md:grid-cols-6">
        {source.format === "delimited" &&
          picker("Separator", "delimiter", DELIMITERS, source.delimiter)}
        {source.format === "delimited" &&
          picker("Quotation mark", "quote", QUOTES)}
        {source.encoding &&
          picker("Encoding", "encoding", ENCODINGS, source.encoding)}
        {GRIDS.includes(source.format) && (
          <>
            {counter("Header row (0: none)", "header_row", 0)}
            {counter("Rows in the header", "header_rows", 1)}
            <Field label="Cells">
              <Input
                placeholder={source.range ?? "B9:F19"}
                value={options.range ?? ""}
                onChange={(event) =>
                  set({ range: event.target.value || undefined })
                }
              />
            </Field>
          </>
        )}
      </div>
      <div className="flex flex-wrap gap-x-4 gap-y-1.5">
        {SWITCHES.filter(
          ({ formats }) => formats?.includes(source.format) ?? true,
        ).map(({ key, label }) => (
          <Checkbox
            key={key}
            checked={options[key] ?? false}
            onChange={(event) => set({ [key]: event.target.checked })}
          >
            {label}
          </Checkbox>
        ))}
      </div>
    </div>
  );
}
