import type { ColumnInfo } from "@/api";

interface Kind {
  name: string;
  /** The mark in a column's header: short text, or an outline on a grid of 12 by 12. */
  mark: { text: string } | { path: string };
}

const CALENDAR = "M1.5 2.5h9v8h-9zM1.5 5h9M4 1v2M8 1v2";
const CLOCK = "M6 1.2a4.8 4.8 0 1 0 .01 0zM6 3.5V6l1.8 1.2";

const kinds: Record<ColumnInfo["kind"], Kind> = {
  text: { name: "Text", mark: { text: "Aa" } },
  integer: { name: "Whole number", mark: { text: "123" } },
  decimal: { name: "Decimal number", mark: { text: "1.2" } },
  float: { name: "Number", mark: { text: "1.2" } },
  boolean: {
    name: "Yes or no",
    mark: { path: "M1.5 1.5h9v9h-9zM3.8 6l1.6 1.7 2.8-3.3" },
  },
  date: { name: "Date", mark: { path: CALENDAR } },
  time: { name: "Time", mark: { path: CLOCK } },
  date_time: {
    name: "Date and time",
    mark: { path: `${CALENDAR}M6 6.5V8h1.5` },
  },
};

/** A column's type, with its unit in the name and, if that is short, as the mark. */
export function describeKind({ kind, unit }: ColumnInfo): Kind {
  if (!unit) return kinds[kind];
  if (kind === "date") return { ...kinds.date, name: `Period, as ${unit}` };
  if (unit.includes(":")) return { ...kinds.time, name: "Duration" };
  return {
    name: `Amount in ${unit}`,
    mark: unit.length <= 3 ? { text: unit } : kinds[kind].mark,
  };
}
