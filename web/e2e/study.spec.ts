// The seven tasks of the Dango paper's user study (table 17), each from its description and at most two answers.
import type { App } from "./harness";
import { expect, test } from "./harness";

const lines = (...rows: string[]): string =>
  rows.map((row) => `${row}\n`).join("");

/** Answers with the choice that `wanted` fits, else with the first. */
async function solve(
  app: App,
  request: string,
  wanted?: RegExp,
): Promise<void> {
  await app.ask(request);
  for (
    let answers = 0;
    answers < 2 && (await app.question.isVisible());
    answers++
  ) {
    const offered =
      wanted &&
      (await app.question.getByRole("button", { name: wanted }).count());
    await app.answer(offered ? wanted : /./);
  }
  await expect(app.sentences.first()).toBeVisible();
  await app.run();
}

/** Every table's text, by its name. */
async function tables(app: App): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  for (const name of await app.page.getByRole("tab").allInnerTexts()) {
    await app.tab(name).click();
    found.set(name, await app.download());
  }
  return found;
}

test("1: a table for each quarter", async ({ app }) => {
  const rows = [
    "2024-01-15,10",
    "2024-03-31,20",
    "2024-04-01,30",
    "2024-08-09,40",
    "2024-12-24,50",
  ];
  await app.start({ "sales.csv": lines("Date,Amount", ...rows) });
  await solve(
    app,
    'Create four tables: "Q1" for sales from January to March, "Q2" for April to June, "Q3" for July to September, and "Q4" for October to December.',
  );
  const quarters = [...(await tables(app))]
    .filter(([name]) => /Q\d$/.test(name))
    .map(([, text]) => text);
  expect(quarters).toEqual(
    [rows.slice(0, 2), rows.slice(2, 3), rows.slice(3, 4), rows.slice(4)].map(
      (part) => lines("Date,Amount", ...part),
    ),
  );
});

test("2: gaps filled with each column's mean", async ({ app }) => {
  await app.start({
    "scores.csv": lines("Name,Math,Art", "A,2,", "B,,5", "C,6,9"),
  });
  await solve(
    app,
    "Fill all missing values in the rows across the table with the mean of each respective column.",
  );
  expect(await app.download()).toBe(
    lines("Name,Math,Art", "A,2,7", "B,4,5", "C,6,9"),
  );
});

test("3: the mean income of each educational level", async ({ app }) => {
  await app.start({
    "people.csv": lines(
      "Name,Educational Level,income",
      "A,Master,50",
      "B,School,20",
      "C,Master,70",
      "D,School,30",
    ),
  });
  await solve(
    app,
    'Split the table into separate tables based on the "Educational Level" column. For each resulting table, summarize the "income" values by calculating their mean.',
  );
  const texts = [...(await tables(app)).values()];
  expect(texts).toContain(
    lines("Name,Educational Level,income", "A,Master,50", "C,Master,70"),
  );
  expect(texts.join("")).toMatch(/^(.*Master,)?60$/m);
  expect(texts.join("")).toMatch(/^(.*School,)?25$/m);
});

test("4: the men among the students of both tables", async ({ app }) => {
  await app.start({
    "students.csv": lines(
      "Student ID,sex",
      "1,Male",
      "2,Female",
      "3,Male",
      "4,Male",
    ),
    "grades.csv": lines("Student ID,grade", "1,A", "2,B", "4,C", "5,A"),
  });
  await solve(
    app,
    'Merge two tables based on matching student IDs, keeping only rows where the ID appears in both tables. Then count the number of "Male" entries in the "sex" column of the resulting table.',
  );
  expect(await app.download()).toMatch(/^[^\n]+\n2\n$/);
});

test("5: a fuzzy merge on names, split and sorted", async ({ app }) => {
  await app.start({
    "roster.csv": lines(
      "Student Name,Year",
      "Jonathan Smith,1",
      "Maria Gonzalez,2",
      "Katherine Brown,3",
    ),
    "grades.csv": lines(
      "Student Name,Grade",
      "Maria Gonzales,B",
      "Katharine Brown,A",
      "Jonathon Smith,C",
    ),
  });
  await solve(
    app,
    'Merge two tables using fuzzy matching on student names. Separate the merged names into distinct "last name" and "first name" columns. Finally, sort the resulting table alphabetically by last name.',
  );
  const [header = [], ...rows] = (await app.download())
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  const picked = rows.map((row) =>
    ["last name", "first name", "Year", "Grade"]
      .map((name) => row[header.indexOf(name)])
      .join(),
  );
  expect(picked).toEqual([
    "Brown,Katherine,3,A",
    "Gonzalez,Maria,2,B",
    "Smith,Jonathan,1,C",
  ]);
});

test("6: rows with too many gaps removed, and the rest filled", async ({
  app,
}) => {
  await app.start({
    "tests.csv": lines(
      "Name,A,B,C",
      "P,1,2,3",
      "Q,,,",
      "R,3,,5",
      "S,5,6,",
      "T,,,4",
    ),
  });
  await solve(
    app,
    "Remove rows with excessive missing values (user decides the threshold). For any remaining rows with missing values, fill these entries with the average values of their respective columns.",
    /30%/,
  );
  expect(await app.download()).toBe(
    lines("Name,A,B,C", "P,1,2,3", "R,3,4,5", "S,5,6,4"),
  );
});

test("7: a column removed if a test is significant", async ({ app }) => {
  await app.start({
    "Table 1.csv": lines(
      "Name,Years of Experience",
      "A,1",
      "B,3",
      "C,5",
      "D,8",
      "E,10",
      "F,14",
    ),
    "Table 2.csv": lines(
      "Name,Age",
      "A,23",
      "B,26",
      "C,28",
      "D,33",
      "E,35",
      "F,41",
    ),
  });
  await solve(
    app,
    'Conduct a statistical analysis comparing the "Years of Experience" column in Table 1 with the "Age" column in Table 2. If the result is statistically significant, remove one of these columns, retaining only the other.',
  );
  const found = await tables(app);
  const headers = ["Table 1", "Table 2"].map(
    (name) => found.get(name)?.split("\n")[0],
  );
  expect([
    ["Name", "Name,Age"],
    ["Name,Years of Experience", "Name"],
  ]).toContainEqual(headers);
});
