import type { ReactNode } from "react";
import { Field, Input, Select } from "@/ui";
import { GRIDS, type ReadOptions, type Source } from "./useReading";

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
const PICKERS = {
  delimiter: { label: "Separator", names: DELIMITERS },
  quote: { label: "Quotation mark", names: QUOTES },
  encoding: { label: "Encoding", names: ENCODINGS },
};
const COUNTERS = {
  header_row: { label: "Header row (0: none)", least: 0 },
  header_rows: { label: "Rows in the header", least: 1 },
};

export interface ChoiceProps {
  options: ReadOptions;
  source: Source;
  onChange: (options: ReadOptions) => void;
}

/** The fields for the options that apply to this kind of file. */
export function Choices(props: ChoiceProps): ReactNode {
  const { options, source, onChange } = props;
  return (
    <div className="grid grid-cols-3 gap-2 empty:hidden md:grid-cols-[1.25fr_repeat(4,1fr)_0.75fr]">
      {source.format === "delimited" && (
        <>
          <Picker option="delimiter" detected={source.delimiter} {...props} />
          <Picker option="quote" {...props} />
        </>
      )}
      {source.encoding && (
        <Picker option="encoding" detected={source.encoding} {...props} />
      )}
      {GRIDS.includes(source.format) && (
        <>
          <Counter option="header_row" {...props} />
          <Counter option="header_rows" {...props} />
          <Field label="Cells">
            <Input
              placeholder={source.range ?? "B9:F19"}
              value={options.range ?? ""}
              onChange={({ target }) =>
                onChange({ ...options, range: target.value || undefined })
              }
            />
          </Field>
        </>
      )}
    </div>
  );
}

function Picker({
  option,
  detected,
  options,
  onChange,
}: ChoiceProps & {
  option: keyof typeof PICKERS;
  detected?: string | null;
}): ReactNode {
  const { label, names } = PICKERS[option];
  const chosen = options[option];
  return (
    <Field label={label}>
      <Select
        value={chosen ?? ""}
        onChange={({ target }) =>
          onChange({ ...options, [option]: target.value || undefined })
        }
      >
        <option value="">
          {detected && !chosen ? (names[detected] ?? detected) : "Detect"}
        </option>
        {Object.entries(names).map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </Select>
    </Field>
  );
}

function Counter({
  option,
  options,
  onChange,
}: ChoiceProps & { option: keyof typeof COUNTERS }): ReactNode {
  const { label, least } = COUNTERS[option];
  return (
    <Field label={label}>
      <Input
        type="number"
        min={least}
        placeholder="Detect"
        value={options[option] ?? ""}
        onChange={({ target }) => {
          const isValid = target.value && target.validity.valid;
          onChange({
            ...options,
            [option]: isValid ? Number(target.value) : undefined,
          });
        }}
      />
    </Field>
  );
}
