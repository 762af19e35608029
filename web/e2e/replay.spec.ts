import type { Page } from "@playwright/test";
import { readFile } from "node:fs/promises";
import { expect, test, type App } from "./harness";

async function save(app: App, page: Page): Promise<void> {
  await app.button("Script menu").click();
  await app.choose("Save to run again");
  await app.button("Save").click();
  await expect(page.getByText(/^Saved “/)).toBeVisible();
  await page.goto("/scripts");
}

test("a file that differs is asked about once", async ({ app, page }) => {
  await app.start({ "may.csv": "shop,amount\nAshby,10\nBrill,4\n" });
  await app.addStep("Summarise may: the sum of amount as total");
  await app.run();
  await save(app, page);
  const june = { "june.csv": "shop,gross\nAshby,21\nBrill,30\nTotal,51\n" };
  await app.pick(app.button("Run on files…"), june);

  const dialog = page.getByRole("dialog");
  const run = dialog.getByRole("button", { name: "Run", exact: true });
  await expect(run).toBeDisabled();
  await dialog.getByRole("radio", { name: "Use gross as amount" }).check();
  await expect(dialog).toContainText("Set aside line 4, holding totals");
  await app.expectAccessible();
  await run.click();
  await app.expectGrid(["total", "51"]);
  await expect(app.lastMessage).toContainText("gross is used as amount");

  await page.goto("/scripts");
  await app.pick(app.button("Run on files…"), june);
  await expect(app.lastMessage).toContainText("Ran 1 step");
});

test("a missing table can be added in the dialog", async ({ app, page }) => {
  const towns = "town,land\nUlm,DE\n";
  await app.start({ "may.csv": "town,n\nUlm,1\n", "towns.csv": towns });
  await app.addStep("Join may with towns on town");
  await app.run();
  await save(app, page);
  await app.pick(app.button("Run on files…"), { "b.csv": "town,n\nUlm,2\n" });
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("The script reads towns");
  await app.pick(app.button("Add files…"), { "places.csv": towns });
  await dialog.getByRole("button", { name: "Run", exact: true }).click();
  await app.expectGrid(["town,n,land", "Ulm,2,DE"]);
});

function statement(month: number): [string, string] {
  const date =
    month > 12 ? "01.2025" : `${String(month).padStart(2, "0")}.2024`;
  return [
    `statement ${month}.csv`,
    `date;reference;text;amount\n01.${date};R${month};Rent for the shop;-1.000\n15.${date};T${month};TESCO 442;-20,50\n`,
  ];
}

test("twelve statements become a workbook, and a thirteenth updates it", async ({
  app,
  page,
}) => {
  const months = Array.from({ length: 12 }, (_, index) => index + 1);
  await app.start({
    ...Object.fromEntries(months.map(statement)),
    "rules.csv": "keyword,category\nrent,Premises\ntesco,Food\n",
    "ledger.csv": `reference,account\n${months.map((month) => `R${month},rent\n`).join("")}`,
  });
  await app.button("Make one table").click();
  await page.getByRole("textbox", { name: "Name" }).fill("bank");
  await app.button("Make the table").click();
  await expect(app.tab("bank")).toBeVisible();
  await app.addStep(
    "Join bank with rules where text contains keyword, keeping every row of the first, with the first match alone, as a new table booked",
  );
  await app.addStep(
    "Join booked with ledger on reference, keeping the rows of the first that have no match, as a new table unbooked",
  );
  await app.addStep(
    "Summarise booked for each category: the sum of amount as total, as a new table totals",
  );
  await app.run();
  await app.expectGrid([
    "category,total",
    "Premises,-12000.00",
    "Food,-246.00",
  ]);

  await app.tab("bank").click();
  await app.button("Add a table").click();
  await app.pick(
    page.getByRole("menuitem", { name: "Upload files" }),
    Object.fromEntries([statement(13)]),
  );
  await app.button("Add to bank").click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: "Run", exact: true })
    .click();
  await app.expectGrid([
    "category,total",
    "Premises,-13000.00",
    "Food,-266.50",
  ]);

  await app.button("Download").click();
  await app.choose("Workbook of chosen tables");
  await page.getByRole("checkbox", { name: "totals" }).check();
  await page.getByRole("checkbox", { name: "unbooked" }).check();
  await page.getByLabel("Sheet of unbooked").fill("To book");
  await page.getByLabel("Rows of unbooked to highlight").fill("amount < -100");
  await app.expectAccessible();
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("dialog").getByRole("button", { name: "Download" }).click(),
  ]);
  await page.goto("/");
  await app.start({ "year.xlsx": await readFile(await file.path()) });
  await expect(app.tab("To book")).toBeVisible();
  await app.expectGrid([
    "category,total",
    "Premises,-13000.00",
    "Food,-266.50",
  ]);
});
