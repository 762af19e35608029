import { expect, test } from "vitest";
import { fitNumber } from "./drawing";
import { copyRows, deleteRows, freshNames, moves, writeBlock } from "./edits";
import { fromTsv, toTsv } from "./tsv";

test("any block survives the clipboard", () => {
  const block = [
    ["007", "", 'a "b"'],
    ['"quoted"', "two\nlines", "tab\there"],
    ["", "x", ""],
  ];
  expect(fromTsv(toTsv(block))).toEqual(block);
});

test("pasted text keeps stray quotes and drops the last line break", () => {
  expect(fromTsv('3" pipe\t"a" b\r\n"open\t2\r\n')).toEqual([
    ['3" pipe', '"a" b'],
    ['"open', "2"],
  ]);
});

test("a block past the table's ends adds rows and columns", () => {
  const edits = writeBlock({ table: "t", columns: ["a"], rows: 1 }, [0, 1], 0, [
    ["1", "2"],
    ["3"],
  ]);
  expect(edits).toEqual([
    { edit: "insert_column", table: "t", at: 1, name: "Column 2" },
    { edit: "insert_row", table: "t", at: 1 },
    { edit: "set", table: "t", row: 0, column: "a", value: "1" },
    { edit: "set", table: "t", row: 0, column: "Column 2", value: "2" },
    { edit: "set", table: "t", row: 1, column: "a", value: "3" },
  ]);
});

test("a number too long for its column keeps its first digits", () => {
  expect(fitNumber("1234567.890123456", 104)).toBe("1234567.8…");
  expect(fitNumber("1234567.89", 104)).toBe("1234567.89");
});

test("a new column never takes a used name", () => {
  expect(freshNames(["a", "column 3"], 2)).toEqual(["Column 4", "Column 5"]);
});

test("rows are deleted from the bottom up", () => {
  expect(deleteRows("t", [2, 10, 9])).toMatchObject([
    { row: 10 },
    { row: 9 },
    { row: 2 },
  ]);
});

test("rows copied within a table are found after they have moved down", () => {
  expect(copyRows("t", [0, 3, 4], "t", 2)).toMatchObject([
    { row: 0, to: 2 },
    { row: 4, to: 3 },
    { row: 6, to: 4 },
  ]);
});

test("cut rows come together in their order, wherever they were", () => {
  const rows = [..."abcdef"];
  for (const [from, to] of moves([5, 0, 1], 3))
    rows.splice(to, 0, ...rows.splice(from, 1));
  expect(rows.join("")).toBe("cabfde");
});
