import { expect, test } from "vitest";
import { draftOf, jsonOf, type FormField } from "./draft";

const field = (
  name: string,
  kind: FormField["kind"],
  more: Partial<FormField> = {},
): FormField => ({
  name,
  label: name,
  kind,
  optional: false,
  choices: [],
  fields: [],
  ...more,
});
const choice = (value: string, ...fields: FormField[]) => ({
  value,
  label: value,
  fields,
});
const names = field("", "items", { fields: [field("", "column")] });

const fields = [
  field("columns", "columns", {
    choices: [choice("all"), choice("except", names), choice("", names)],
  }),
  field("by", "items", {
    fields: [
      field("column", "column"),
      field("descending", "flag", {
        choices: [choice("false"), choice("true")],
      }),
    ],
  }),
  field("digits", "count"),
  field("with", "text"),
  field("only", "condition", { optional: true }),
];

test.each([["all"], [["a", "b"]], [{ except: ["a"] }]])(
  "a step with the columns %j survives its form",
  (columns) => {
    const step = {
      columns,
      by: [{ column: "a", descending: true }],
      digits: 0,
      with: "",
    };
    expect(jsonOf(fields, draftOf(fields, step))).toEqual(step);
  },
);
