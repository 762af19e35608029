import type { Schemas } from "@/api";

export type Form = Schemas["Form"];
export type FormField = Schemas["FormField"];

/** What the controls of a form hold, by field name. Unlike a step, it may be half filled. */
export type Draft = Record<string, Entry>;

/** A field uses the part that suits its kind. */
export interface Entry {
  text: string;
  choice: number;
  /** The fields of that choice. */
  inner: Draft;
  items: Draft[];
}

export const BLANK: Entry = { text: "", choice: 0, inner: {}, items: [] };

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The tag of the choice that a value takes, and what it carries. */
function splitTag(value: unknown): [string, unknown] {
  if (Array.isArray(value)) return ["", value];
  return isRecord(value)
    ? (Object.entries(value)[0] ?? ["", undefined])
    : [String(value), undefined];
}

function entryOf(field: FormField, value: unknown): Entry {
  if (field.kind === "items") {
    const items: unknown[] = Array.isArray(value)
      ? value
      : field.optional
        ? []
        : [undefined];
    return {
      ...BLANK,
      items: items.map((item) => draftOf(field.fields, item)),
    };
  }
  if (!field.choices.length)
    return {
      ...BLANK,
      text: value === undefined ? (field.start ?? "") : String(value),
    };
  const [tag, payload] = splitTag(value);
  const choice = Math.max(
    0,
    field.choices.findIndex((option) => option.value === tag),
  );
  return {
    ...BLANK,
    choice,
    inner: draftOf(field.choices[choice]?.fields ?? [], payload),
  };
}

/** The draft of a step's JSON, or of a part of it. */
export function draftOf(fields: FormField[], value: unknown): Draft {
  const part = (name: string): unknown =>
    name === "" ? value : isRecord(value) ? value[name] : undefined;
  return Object.fromEntries(
    fields.map((field) => [field.name, entryOf(field, part(field.name))]),
  );
}

function valueOf(
  field: FormField,
  { text, choice, inner, items }: Entry,
): unknown {
  if (field.kind === "items")
    return items
      .map((item) => jsonOf(field.fields, item))
      .filter((item) => item !== undefined);
  const option = field.choices[choice];
  if (option) {
    if (field.kind === "flag") return option.value === "true";
    if (!option.fields.length) return option.value;
    const payload = jsonOf(option.fields, inner);
    return option.value === "" || payload === undefined
      ? payload
      : { [option.value]: payload };
  }
  if (text === "")
    return field.kind === "text" && !field.optional ? "" : undefined;
  return field.kind === "count" || field.kind === "number"
    ? Number(text)
    : text;
}

export function jsonOf(fields: FormField[], draft: Draft): unknown {
  const values = fields.map(
    (field) =>
      [field.name, valueOf(field, draft[field.name] ?? BLANK)] as const,
  );
  return values[0]?.[0] === "" ? values[0][1] : Object.fromEntries(values);
}

/** A value for a field that names the column, if the field takes columns. */
function makeColumnValue(field: FormField, column: string): unknown {
  if (field.kind === "column") return column;
  if (field.kind === "columns") return [column];
  const [first] = field.fields;
  if (field.kind !== "items" || first?.kind !== "column") return undefined;
  return [first.name ? { [first.name]: column } : column];
}

const MOSTLY_LEFT_OUT = ["only", "when", "when_table", "per", "order"];

/** Whether a field waits under "More options". */
export function isExtra(
  { makes }: Form,
  { name, optional }: FormField,
): boolean {
  return (
    optional && (MOSTLY_LEFT_OUT.includes(name) || (name === "into" && !makes))
  );
}

/** The start of a new step: on this table, and with the column in the first field that takes one. */
export function newStep(
  form: Form,
  table: string,
  column?: string,
): Record<string, unknown> {
  const takers = form.fields.filter(
    (field) =>
      !isExtra(form, field) && makeColumnValue(field, "") !== undefined,
  );
  const [taker] = takers;
  const named =
    taker && column !== undefined
      ? makeColumnValue(taker, column)
      : taker?.kind === "columns" && !taker.optional
        ? []
        : undefined;
  return {
    tables: [table],
    into: form.makes ? `${table}_${form.makes}` : undefined,
    ...(taker && { [taker.name]: named }),
  };
}
