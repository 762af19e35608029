import type { Locator } from "@playwright/test";
import { expect, test, type App } from "./harness";

const dialog = (app: App): Locator =>
  app.page.getByRole("dialog", { name: "Checks" });
const check = (app: App, words: string): Locator =>
  dialog(app)
    .getByRole("list", { name: "Checks" })
    .getByRole("listitem")
    .filter({ hasText: words });
const mark = (app: App, name: string): Locator =>
  dialog(app).getByRole("button", { name, exact: true });
const rows = (app: App): Locator =>
  dialog(app)
    .getByRole("region", { name: "Rows at this step" })
    .locator("tbody tr");
const offers = (app: App): Locator => app.lastMessage.getByRole("article");

async function describe(app: App, words: string): Promise<void> {
  const box = dialog(app).getByRole("textbox", { name: "New check" });
  await box.fill(words);
  await box.press("Enter");
  await expect(box).toHaveValue("");
}

/** Steps as a careless author wrote them, and then what was really wanted. */
async function begin(
  app: App,
  csv: string,
  steps: string[],
  words: string,
): Promise<void> {
  await app.start({ "t.csv": csv });
  for (const step of steps) await app.addStep(step);
  await app.button("Open the checks").click();
  await describe(app, words);
}

async function repair(app: App, words: string, first: string): Promise<void> {
  await check(app, words).getByRole("button", { name: "Repair" }).click();
  await expect(offers(app).first()).toHaveAccessibleName(first);
  await expect(offers(app).first()).not.toContainText("passes only because");
  await offers(app).first().getByRole("button", { name: "Use" }).click();
  await expect(app.lastMessage).toContainText("The script has the repair now.");
}

async function expectAllPass(app: App): Promise<void> {
  await expect(
    app.button(/^Checks: ((\d+) of \2 passed|\d+ guards?)(, \d+ guards?)?$/),
  ).toBeVisible();
}

test("an approximate amount, a wrong date format and a wrong column are each traced and mended", async ({
  app,
  page,
}) => {
  await begin(
    app,
    "Date,Amount,Quantity\n25/01/2024,100,4\n13/02/2024,~50,5\n30/03/2024,20,2\n",
    [
      "Convert Amount of t to numbers, leaving blank those that do not convert.",
      "Add a column Price to t, computed as Amount / Quantity.",
      "Add a column Normalized to t, computed as Amount / MAX(Amount).",
      "Convert Date of t to dates.",
      'Band Amount of t as Size: "low" from 0 below 0.5; "high" from 0.5 up to 1.',
    ],
    "Price can't be blank. Date must be written as DD-MM-YYYY. Every row needs a Size.",
  );

  await expect(check(app, "Price must never be blank")).toContainText(
    "Inherited from step 1",
  );
  await expect(
    mark(app, "Step 2 writes Price of t: inherits a failure"),
  ).toBeVisible();
  await mark(app, "Step 1 writes Amount of t: a warning arises").click();
  await expect(
    dialog(app).getByTestId("chart-step-1").locator("mark"),
  ).toHaveText("Amount");
  await expect(rows(app)).toHaveText([/2\s*blank/]);
  await rows(app).getByRole("button").click();
  await expect(
    dialog(app)
      .getByRole("region", { name: "Story of the cell" })
      .getByRole("listitem"),
  ).toHaveText([
    /t, row 2.*Amount: ~50.*Quantity: 5/,
    /After step 1, row 2.*Amount: blank/,
  ]);
  await dialog(app).getByRole("button", { name: "All rows" }).click();
  await dialog(app).getByRole("checkbox", { name: "Whole table" }).check();
  await expect(rows(app)).toHaveText([
    /25\/01\/2024/,
    /13\/02\/2024/,
    /30\/03\/2024/,
  ]);
  await app.expectAccessible();
  await repair(
    app,
    "Price must never be blank",
    "Strip the signs and units around the numbers",
  );
  await expect(page.getByRole("log")).toContainText(
    "This check fails: In t, Price must never be blank.",
  );

  // Here the check is wrong, and the step is right.
  await app.button("Open the checks").click();
  await expect(check(app, "must be written as")).toContainText("step 4");
  await check(app, "must be written as")
    .getByRole("button", { name: "Edit the check" })
    .click();
  const box = dialog(app).getByRole("textbox", { name: "Check", exact: true });
  await box.fill('In t, Date must be written as "YYYY-MM-DD".');
  await box.press("Enter");
  await expect(check(app, "YYYY-MM-DD")).toContainText("It holds for 3 rows.");

  await expect(check(app, "Size must never be blank")).toContainText(
    "Arises at step 5",
  );
  await repair(app, "Size must never be blank", "Band Normalized, not Amount");
  await expectAllPass(app);
  await app.run();
  expect(await app.download()).toContain("2024-02-13,50,5,10,0.5,high");
});

const FAULTS = [
  {
    name: "a length that does not match",
    csv: "id,zip\n1,2210\n2,501\n",
    step: 'Pad zip of t to 6 characters with "0" on the left.',
    words: "Pad zip to 5 digits.",
    check: "exactly 5 characters",
    repair: "Pad to 5 characters",
    row: "1,02210",
  },
  {
    name: "a boundary that no band has",
    csv: "id,age\n1,30\n2,20\n3,45\n",
    step: 'Band age of t as stage: "young" below 30; "older" above 30.',
    words: "Label the stage by age: young for under 30, older for 30 and over.",
    check: "stage must never be blank",
    repair: "Count 30 as older",
    row: "1,30,older",
  },
  {
    name: "inconsistent letter case",
    csv: "id,city\n1,OSLO\n2,Oslo\n3, Oslo\n",
    step: "Trim the spaces at the ends in city of t.",
    words: "Each city should be spelled the same way.",
    check: "spell each value one way",
    repair: "Put city in title case",
    row: "1,Oslo",
  },
  {
    name: "rounding to the wrong places",
    csv: "id,rate\n1,0.1234\n2,0.5678\n",
    step: "Round rate of t to 3 places.",
    words: "Round rate to two decimal places.",
    check: "at most 2 decimal places",
    repair: "Round to 2 places",
    row: "2,0.57",
  },
];

for (const fault of FAULTS)
  test(`${fault.name} is flagged at its step, and repaired`, async ({
    app,
  }) => {
    await begin(
      app,
      fault.csv,
      ["Sort t by id descending.", fault.step, "Sort t by id."],
      fault.words,
    );
    await expect(check(app, fault.check)).toContainText("Arises at step 2");
    await expect(
      dialog(app)
        .getByRole("button", { name: /a failure arises$/ })
        .first(),
    ).toHaveAccessibleName(/^Step 2 /);
    await repair(app, fault.check, fault.repair);
    await expectAllPass(app);
    await app.run();
    expect(await app.download()).toContain(fault.row);
  });

test("a request brings its own checks, which catch a later step that undoes it", async ({
  app,
}) => {
  await app.start({ "t.csv": "name,score\nAnn,3\nBo,9\nCy,5\n" });
  await app.ask("sort by score, highest first");
  await expectAllPass(app);
  await app.addStep("Sort t by name.");
  await expect(app.button(/^Checks: 1 failed/)).toBeVisible();
  await app.run();
  await app.button(/^Checks: 1 failed/).click();
  await expect(check(app, "in order of score")).toContainText(
    "It restates the step for “sort by score, highest first”",
  );
  await check(app, "in order of score")
    .getByRole("button", { name: "Menu of the check" })
    .click();
  await app.choose("Switch off");
  await expect(check(app, "in order of score")).toContainText(
    "It is switched off.",
  );
  await app.button("Close").click();
  await expect(app.script.getByText("Ran", { exact: true })).toBeVisible();
});

test("a repair that loses data says so, and follows the other ways", async ({
  app,
}) => {
  await begin(
    app,
    "id,score\n1,4\n2,9\n3,2\n",
    ["Sort t by id."],
    "score must be at most 5",
  );
  await expect(check(app, "at most 5")).toContainText("In the file already");
  await check(app, "at most 5").getByRole("button", { name: "Repair" }).click();
  await expect(app.lastMessage).toContainText(
    /no repair that keeps all your data.*removes 1 row.*blanks 1 cell.*make them fit/,
  );
  await app.lastMessage.getByRole("textbox").fill("replace 9 with 5 in score");
  await app.button("Try").click();
  await expect(offers(app)).toHaveText([/No check fails after it/]);
});

test("test data finds a gap without touching the tables", async ({ app }) => {
  await begin(
    app,
    "age\n20\n50\n",
    ['Band age of t as stage: "young" below 30; "older" above 30.'],
    "age must be a number",
  );
  await expect(dialog(app).getByRole("status")).toHaveText(
    "1 of 1 passed, 1 guard",
  );
  await app.button("Test data").click();
  await app.choose(/^Edge cases/);
  await check(app, "stage should lose no value")
    .getByRole("button", { name: "Show its rows" })
    .click();
  await expect(rows(app)).toHaveText([/exactly 30/]);
  await app.button("Test data").click();
  await app.pick(app.page.getByRole("menuitem", { name: /^A file/ }), {
    "mine.csv": "age\n30\n30\n31\n",
  });
  await expect(check(app, "stage should lose no value")).toContainText(
    "2 of 3 rows break it",
  );
  await app.button("Close").click();
  await app.run();
  expect(await app.download()).toBe("age,stage\n20,young\n50,older\n");
});

test("any table is checked against a description, and the set serves another project", async ({
  app,
  page,
  server,
}) => {
  await app.start({ "out.csv": "id,email\n1,a@x.org\n1,b@x.org\n2,c@x.org\n" });
  await app.command("Check this table against a description");
  await describe(app, "The id must be unique. Emails must be lower case.");
  await expect(dialog(app).getByRole("status")).toHaveText(
    "1 failed, 1 of 2 passed",
  );
  await expect(rows(app)).toHaveCount(2);
  await app.button("Sets").click();
  await app.choose(/^Save these/);
  await page
    .getByRole("dialog", { name: /^Name this set/ })
    .getByRole("textbox")
    .fill("Contacts");
  await app.button("Save").click();
  await expect(page.getByText("Saved as Contacts.")).toBeVisible();

  await server.restart();
  await page.goto(server.url);
  await app.start({ "june.csv": "id,email\n1,A@x.org\n" });
  await app.command("Check this table against a description");
  await app.button("Sets").click();
  await app.choose("Contacts", "Add its 2 checks");
  await expect(
    check(app, "In june, email must be in lower case"),
  ).toContainText("A@x.org");
});

test("a chart of 40 steps and 100 columns keeps its labels in sight, and works from the keyboard", async ({
  app,
  page,
}) => {
  const names = Array.from(
    { length: 100 },
    (_, index) => `measure_${index + 1}`,
  );
  await app.start({
    "t.csv": `${names.join()}\n${names.map((_, index) => `${index}.125`).join()}\n`,
  });
  const steps = names
    .slice(0, 38)
    .map((name, index) => `Set ${names[99 - index]} of t to ${name} * 2.`);
  await app.ask(
    [
      ...steps,
      "Copy t to a new table u.",
      "Round measure_100 of u to 1 places.",
    ].join("\n"),
  );
  await app.button("Open the checks").click();
  await mark(app, "Step 1 reads measure_1 of t").focus();
  await page.keyboard.press("ArrowRight");
  await expect(page.locator(":focus")).toHaveAccessibleName(
    /^Step 1 writes measure_100 of t/,
  );
  await page.keyboard.press("ArrowDown");
  await expect(page.locator(":focus")).toHaveAccessibleName(
    /^Step 2 writes measure_99 of t/,
  );
  await page.keyboard.press("End");
  await page.keyboard.press("Enter");
  await expect(
    dialog(app).getByRole("heading", {
      name: "measure_100 of u, after step 40",
    }),
  ).toBeVisible();
  await expect(page.locator(":focus")).toBeInViewport();
  await expect(
    dialog(app).getByTestId("chart-step-40").locator("mark"),
  ).toBeInViewport();
  await expect(
    dialog(app).getByTitle("measure_100", { exact: true }).last(),
  ).toBeInViewport();
});
