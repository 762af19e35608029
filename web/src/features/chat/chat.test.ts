import { expect, test } from "vitest";
import { completeTerms } from "./completion";
import { suggestRequests } from "./ideas";

const terms = ["Unit price", "price band", "North"].map((text) => ({
  text,
  detail: "",
}));
const completed = (request: string) =>
  completeTerms(request, terms).map(({ text }) => text);

test("a name of several words is completed before a shorter match", () => {
  expect(completed("sort by unit pr")).toEqual([
    "sort by Unit price ",
    "sort by unit price band ",
  ]);
});

test("a finished word and a single letter are left alone", () => {
  expect(completed("keep north")).toEqual([]);
  expect(completed("keep n")).toEqual([]);
});

test("ideas follow what the rows hold", () => {
  const columns = [
    { name: "order_id", kind: "integer" as const },
    { name: "region", kind: "text" as const },
    { name: "total", kind: "decimal" as const },
  ];
  const cells = [
    ["1", "N", "2.5"],
    ["2", "S", null],
    ["3", "N", "1"],
    ["3", "N", "1"],
  ];
  expect(
    suggestRequests({ table: "orders", columns }, cells, [
      { table: "returns", columns },
    ]),
  ).toEqual([
    "Remove duplicate rows",
    "Join orders and returns on order_id",
    "Fill missing total with the average",
    "Average total for each region",
  ]);
});
