// Work is not replaced, discarded or rolled back without a word and a way back.
import { readFile } from "node:fs/promises";
import { expect, test } from "./harness";

const SALES = {
  "sales.csv":
    "name,city,amount\nada,Oslo,40\nbo,Lima,900\ncy,Rome,75\ndi,Oslo,820\n",
};

test("an edit is listed, follows its row, and is reported when its row is gone", async ({
  app,
  page,
}) => {
  await app.start(SALES);
  await app.addStep("Keep the rows of sales where amount > 100.");
  await app.run();
  await app.type("amount", 0, "950");
  await app.button("History").click();
  await app.button("Edit from here").last().click();
  await app.script.getByRole("button", { name: "sales_edits" }).click();
  await expect(page.getByRole("dialog")).toContainText(
    "bo, Lima, 900amount becomes “950”",
  );
  await app.button("Cancel").click();
  await app.button("Edit step 1").click();
  await page
    .getByRole("textbox", { name: "Step 1" })
    .fill("Keep the rows of sales where amount < 100.");
  await page.keyboard.press("Enter");
  await expect(app.script).toContainText("no longer apply");

  await app.button("Discard").click();
  await app.button("Bring them back").click();
  await expect(app.script).toContainText("no longer apply");
  await app.run();
  expect(await app.download()).toBe(
    "name,city,amount\nada,Oslo,40\ncy,Rome,75\n",
  );
});

test("a form proposes a name that is free, and lists the columns at its step", async ({
  app,
  page,
}) => {
  await app.start(SALES);
  await app.addStep("Copy sales to a new table sales_copy.");
  await app.run();
  await app.tab("sales").click();
  await app.command("Copy a table");
  await expect(page.getByRole("textbox", { name: "New table" })).toHaveValue(
    "sales_copy_2",
  );
  await app.button("Cancel").click();

  await app.addStep("Sort sales by name.");
  await app.addStep("Remove the column city from sales.");
  await app.button("Menu of step 1").click();
  await app.choose("All options");
  await expect(
    page.getByRole("dialog").getByRole("option", { name: "city" }).first(),
  ).toBeAttached();
});

test("a number typed over a percentage stays a percentage", async ({
  app,
  page,
}) => {
  await app.start(SALES);
  await app.addStep(
    "Remove the rows of sales where more than 30% of the cells are missing.",
  );
  await app.sentences.getByRole("button", { name: "30%" }).click();
  await page.keyboard.type("40\n");
  await expect(app.sentences).toContainText("more than 40% of");
});

test("going back asks before it takes other tables along", async ({
  app,
  page,
}) => {
  await app.start(SALES);
  await app.type("name", 0, "x");
  await app.drop({ "costs.csv": "n\n1\n" });
  await expect(app.tab("costs")).toBeVisible();
  await app.button("Versions").click();
  await page
    .getByTestId("graph")
    .getByRole("button", { name: "sales_v1" })
    .click();
  await app.button("Continue from here").click();
  await expect(page.getByRole("dialog")).toContainText("costs_v1");
  await app.button("Go back").click();
  await expect(app.tab("costs")).toBeHidden();
  await app.button("Return").click();
  await expect(app.tab("costs")).toBeVisible();
});

test("a dropped archive opens as its project, and one in the bin says so", async ({
  app,
  page,
}) => {
  await app.drop(SALES);
  await app.type("name", 0, "Ada");
  const address = page.url();
  const archive = await page.request.get(
    `/api${new URL(address).pathname}/archive`,
  );
  await page.goto("/");
  await app.button("Move sales to the bin").click();
  await app.drop({ "sales.reins (1).zip": await archive.body() });
  await expect(app.statusLine).toContainText("sales_v2");

  await page.goto(address);
  await expect(page.getByText("sales is in the bin")).toBeVisible();
  await app.button("Restore").click();
  await expect(app.cell(0, 0)).toHaveText("Ada");
});

test("a double click makes one project, and pasted cells keep their name", async ({
  app,
  page,
}) => {
  await page.getByRole("button", { name: "Shop orders" }).dblclick();
  await app.settled();
  expect(await (await page.request.get("/api/projects")).json()).toHaveLength(
    1,
  );
  await page.goto("/");
  await app.button("Paste cells").click();
  await page.getByRole("textbox", { name: "Cells" }).fill("a\tb\n1\t2\n");
  await page.getByRole("textbox", { name: "Table name" }).fill("Sales 01/2025");
  await app.button("Open as a table").click();
  await expect(app.statusLine).toContainText("Sales 01-2025");
});

test("facets filter a preview, and the palette acts on the view", async ({
  app,
  page,
}) => {
  await app.start(SALES);
  await app.addStep("Set the column name of sales to UPPER(name).");
  await app.command("Search and replace");
  await page.getByLabel("Search the table").fill("Oslo");
  await app.expectGrid(["name,city,amount", "ADA,Oslo,40", "DI,Oslo,820"]);
  await app.run();
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    app.command("Download the 2 rows in view as CSV"),
  ]);
  expect(
    (await readFile(await file.path(), "utf8")).trim().split("\n"),
  ).toHaveLength(3);
  await app.command("Keep these rows");
  await expect(app.sentences).toContainText("Oslo");
});

test("cluster ticks outlast a change of method and a click outside", async ({
  app,
  page,
}) => {
  await app.start({
    "t.csv":
      "town,n\nOslo,1\nOslo,2\nOSLO,3\nSheffield,4\nSheffield,5\nShefield,6\n",
  });
  await app.columnMenu("town", "Cluster spellings");
  await page.getByLabel("Merge the group of Oslo").check();
  await app.button("Typos").click();
  await page.getByLabel("Merge the group of Sheffield").check();
  await page.mouse.click(5, 400);
  await app.button("Merge 2 spellings").click();
  await expect(app.sentences).toContainText("Shefield");
});

test("a chart is saved as a picture", async ({ app, page }) => {
  await app.start(SALES);
  await app.columnMenu("city", "Chart");
  await expect(page.getByRole("figure")).toContainText("Lima");
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    app.button("Save as a picture").click(),
  ]);
  const picture = await readFile(await file.path(), "utf8");
  expect(picture).toMatch(/^<svg.*Lima/s);
  expect(picture).not.toContain("var(");
});

test("in a small window, the review, the failing check and a step's problem are in sight", async ({
  app,
  page,
}) => {
  await page.setViewportSize({ width: 1100, height: 700 });
  await app.start({
    ...SALES,
    "towns.csv": "city,land\noslo,NO\nLima,PE\nLima,US\n",
  });
  for (const column of [
    "name",
    "city",
    "amount",
    "name",
    "city",
    "amount",
    "name",
  ])
    await app.addStep(`Sort sales by ${column}.`);
  await app.addStep("Join sales with towns on city, as a new table joined.");
  for (const part of [
    app.script.getByText("find a match"),
    app.button("Take the first match"),
    app.button("Repair"),
    app.button("Run"),
  ])
    await expect(part.first()).toBeInViewport({ ratio: 0.95 });
  await expect(app.script.getByText("8 steps")).toBeInViewport({ ratio: 1 });
  await app.run();
  await app.script.getByRole("button", { name: /^Script 8 steps/ }).click();
  await expect(app.script.getByText("find a match")).toBeInViewport();

  await app.button("Edit step 8").click();
  await page
    .getByRole("textbox", { name: "Step 8" })
    .fill("Sort sales by prise.");
  await page.keyboard.press("Enter");
  await expect(app.script.getByRole("alert")).toBeInViewport({ ratio: 0.95 });
});

test("the palette knows a spreadsheet user's words, and the focus outlasts a button", async ({
  app,
  page,
}) => {
  await app.start(SALES);
  await app.button("Commands").click();
  for (const [words, title] of [
    ["sort the view", "Sort the view"],
    ["excel", "Excel workbook"],
    ["lookup", "Join tables"],
  ] as const) {
    await page.getByRole("combobox", { name: "Commands" }).fill(words);
    await expect(page.getByRole("option").first()).toContainText(title);
  }
  await page.keyboard.press("Escape");
  await app.columnMenu("amount", "Sort the view", "Descending");
  await app.button("Keep this order").click();
  await expect(app.button("Keep this order")).toBeHidden();
  await expect(page.locator("body :focus")).toHaveCount(1);
});

test("an error goes once a later edit is stored", async ({ app, page }) => {
  await app.start(SALES);
  await page.route(/\/edits$/, (route) => route.abort(), { times: 1 });
  await app.click("name", 0);
  await page.keyboard.press("Delete");
  const error = page.getByRole("alert");
  await expect(error).toBeVisible();
  await app.type("name", 0, "Ada");
  await expect(error).toBeHidden();
});
