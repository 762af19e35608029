import clsx from "clsx";
import { Plus, X } from "lucide-react";
import { createContext, use, type ReactNode } from "react";
import { useFunctions, type Version } from "@/api";
import { completeFormula } from "@/api/formula";
import {
  Button,
  Checkbox,
  Completing,
  control,
  IconButton,
  Input,
  Select,
} from "@/ui";
import {
  BLANK,
  draftOf,
  type Draft,
  type Entry,
  type FormField,
} from "./draft";

/** Every table that a step may name, and those that this one has named so far. */
export const Tables = createContext<{ all: Version[]; named: Version[] }>({
  all: [],
  named: [],
});

interface FieldsProps {
  fields: FormField[];
  draft: Draft;
  onDraft: (draft: Draft) => void;
}

/** The labelled rows of a form. */
export function Fields({ fields, draft, onDraft }: FieldsProps): ReactNode {
  return fields.map((field) => (
    <div
      key={field.name}
      role="group"
      aria-label={field.label}
      className="flex gap-3"
    >
      <span
        aria-hidden
        className="w-30 shrink-0 pt-1.5 text-sm font-medium text-muted"
      >
        {field.label}
      </span>
      <div className="min-w-0 grow">
        <Control
          field={field}
          label={field.label}
          entry={draft[field.name] ?? BLANK}
          onEntry={(entry) => onDraft({ ...draft, [field.name]: entry })}
        />
      </div>
    </div>
  ));
}

/** The controls of one item or choice, side by side. */
function Inline({
  fields,
  draft,
  onDraft,
  label,
}: FieldsProps & { label: string }): ReactNode {
  return (
    <div className="flex min-w-0 grow flex-wrap items-start gap-1.5">
      {fields.map((field) => (
        <div key={field.name} className="min-w-0 flex-1 basis-32">
          <Control
            field={field}
            label={field.label || label}
            inline
            entry={draft[field.name] ?? BLANK}
            onEntry={(entry) => onDraft({ ...draft, [field.name]: entry })}
          />
        </div>
      ))}
    </div>
  );
}

interface ControlProps {
  field: FormField;
  label: string;
  /** It has no label beside it, so its placeholder says what it is. */
  inline?: boolean;
  entry: Entry;
  onEntry: (entry: Entry) => void;
}

const PLACEHOLDERS: Partial<Record<FormField["kind"], string>> = {
  formula: "Such as price * qty",
  condition: 'Such as region is "North" and qty > 5',
};

function Control(props: ControlProps): ReactNode {
  const { field, label, inline, entry, onEntry } = props;
  const { named } = use(Tables);
  const functions = useFunctions();
  const { kind } = field;
  if (kind === "items")
    return isNames(field) ? <Names {...props} /> : <Items {...props} />;
  if (kind === "flag" && field.choices[0]?.label === "No")
    return (
      <Checkbox
        className="min-h-7.5"
        checked={entry.choice === 1}
        onChange={(event) =>
          onEntry({ ...entry, choice: Number(event.target.checked) })
        }
      >
        {field.choices[1]?.label}
      </Checkbox>
    );
  if (field.choices.length) return <Choice {...props} />;
  if (kind === "amount") return <Amount {...props} />;
  const onText = (text: string): void => onEntry({ ...entry, text });
  const placeholder = PLACEHOLDERS[kind] ?? (inline ? label : undefined);
  const shared = {
    "aria-label": label,
    value: entry.text,
    required: !field.optional && kind !== "text",
  };
  if (kind === "table" || kind === "column") {
    const none = field.optional
      ? inline
        ? label
        : "None"
      : `Choose a ${kind}…`;
    return (
      <Select {...shared} onChange={(event) => onText(event.target.value)}>
        <NameOptions kind={kind} none={none} chosen={entry.text} />
      </Select>
    );
  }
  if (kind === "formula" || kind === "condition") {
    const columns = named.flatMap((table) => table.columns);
    return (
      <Completing
        {...shared}
        placeholder={placeholder}
        className={clsx(control, "py-1")}
        completions={completeFormula(entry.text, columns, functions)}
        onText={onText}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          event.currentTarget.form?.requestSubmit();
        }}
      />
    );
  }
  const number =
    kind === "count"
      ? { type: "number", min: 0 }
      : kind === "number" && { type: "number", step: "any" };
  return (
    <Input
      {...shared}
      {...number}
      placeholder={placeholder}
      onChange={(event) => onText(event.target.value)}
    />
  );
}

/** A number and its unit, so that typing over the one leaves the other. */
function Amount({ field, label, entry, onEntry }: ControlProps): ReactNode {
  const [number, unit] = entry.text.endsWith("%")
    ? [entry.text.slice(0, -1), "%"]
    : [entry.text, ""];
  const set = (text: string, unit: string): void =>
    onEntry({ ...entry, text: text.endsWith("%") ? text : text + unit });
  return (
    <div className="flex gap-1.5">
      <Input
        aria-label={label}
        inputMode="decimal"
        required={!field.optional}
        value={number}
        onChange={(event) => set(event.target.value, unit)}
      />
      <Select
        aria-label="Unit"
        value={unit}
        onChange={(event) => set(number, event.target.value)}
      >
        <option value="">in number</option>
        <option value="%">per cent</option>
      </Select>
    </div>
  );
}

function NameOptions({
  kind,
  none,
  chosen = "",
  without = [],
}: {
  kind: string;
  none: string;
  chosen?: string;
  without?: string[];
}): ReactNode {
  const { all, named } = use(Tables);
  const groups =
    kind === "table"
      ? [{ title: "", names: all.map(({ table }) => table) }]
      : named.map(({ table, columns }) => ({
          title: table,
          names: columns.map(({ name }) => name),
        }));
  const options = (names: string[]): ReactNode =>
    names
      .filter((name) => !without.includes(name))
      .map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ));
  return (
    <>
      <option value="">{none}</option>
      {chosen &&
        !groups.some(({ names }) => names.includes(chosen)) &&
        options([chosen])}
      {groups.length > 1
        ? groups.map(({ title, names }) => (
            <optgroup key={title} label={title}>
              {options(names)}
            </optgroup>
          ))
        : options(groups[0]?.names ?? [])}
    </>
  );
}

function Choice({ field, label, entry, onEntry }: ControlProps): ReactNode {
  const inner = field.choices[entry.choice]?.fields ?? [];
  const pick = (choice: number): void =>
    onEntry({
      ...entry,
      choice,
      inner: draftOf(field.choices[choice]?.fields ?? [], undefined),
    });
  return (
    <div className="flex flex-col gap-1.5">
      <Select
        aria-label={label}
        value={entry.choice}
        onChange={(event) => pick(Number(event.target.value))}
      >
        {field.choices.map((choice, index) => (
          <option key={index} value={index}>
            {choice.label}
          </option>
        ))}
      </Select>
      {inner.length > 0 && (
        <Inline
          fields={inner}
          label={field.choices[entry.choice]?.label ?? label}
          draft={entry.inner}
          onDraft={(draft) => onEntry({ ...entry, inner: draft })}
        />
      )}
    </div>
  );
}

function isNames({ fields: [only] }: FormField): boolean {
  return only?.name === "" && (only.kind === "column" || only.kind === "table");
}

/** Several columns or tables, in the order that they were chosen. */
function Names({ field, entry, onEntry }: ControlProps): ReactNode {
  const kind = field.fields[0]?.kind ?? "column";
  const names = entry.items.flatMap((item) => item[""]?.text || []);
  const set = (chosen: string[]): void =>
    onEntry({
      ...entry,
      items: chosen.map((text) => ({ "": { ...BLANK, text } })),
    });
  return (
    <div className="flex flex-wrap items-center gap-1.5">
      {names.map((name) => (
        <span
          key={name}
          className="flex h-7.5 max-w-full items-center gap-0.5 rounded-md bg-accent-soft pr-0.5 pl-2 font-medium text-accent"
        >
          <span className="truncate">{name}</span>
          <IconButton
            size="sm"
            icon={X}
            label={`Remove ${name}`}
            onClick={() => set(names.filter((other) => other !== name))}
          />
        </span>
      ))}
      <Select
        aria-label={`Add a ${kind}`}
        className="w-36 grow"
        value=""
        required={!field.optional && !names.length}
        onChange={(event) => set([...names, event.target.value])}
      >
        <NameOptions
          kind={kind}
          none={names.length ? `Add a ${kind}…` : `Choose a ${kind}…`}
          without={names}
        />
      </Select>
    </div>
  );
}

function Items({ field, label, entry, onEntry }: ControlProps): ReactNode {
  const set = (items: Draft[]): void => onEntry({ ...entry, items });
  return (
    <div className="flex flex-col items-start gap-1.5">
      {entry.items.map((item, index) => (
        <div key={index} className="flex w-full items-start gap-1">
          <Inline
            fields={field.fields}
            label={label}
            draft={item}
            onDraft={(draft) => set(entry.items.with(index, draft))}
          />
          {(field.optional || entry.items.length > 1) && (
            <IconButton
              icon={X}
              label={`Remove line ${index + 1}`}
              onClick={() => set(entry.items.toSpliced(index, 1))}
            />
          )}
        </div>
      ))}
      <Button
        size="sm"
        variant="ghost"
        icon={Plus}
        className="first:mt-0.75"
        onClick={() => set([...entry.items, draftOf(field.fields, undefined)])}
      >
        {entry.items.length ? "Add another" : "Add"}
      </Button>
    </div>
  );
}
