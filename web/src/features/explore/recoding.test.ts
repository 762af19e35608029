import { expect, test } from "vitest";
import { combinePairs } from "./recoding";

test("groups that overlap end in one spelling", () => {
  expect(
    combinePairs([
      ["a", "b"],
      ["b", "c"],
      ["c", "a"],
    ]),
  ).toEqual([
    ["a", "c"],
    ["b", "c"],
  ]);
});
