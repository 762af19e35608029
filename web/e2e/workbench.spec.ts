import type { Locator, Page } from "@playwright/test";
import { expect, test } from "./harness";

const csv = (...lines: string[]): string => `${lines.join("\n")}\n`;
const view = (page: Page): Locator =>
  page.getByRole("status", { name: "View" });
const facet = (page: Page, column: string): Locator =>
  page.getByRole("region", { name: `Facet ${column}` });
const suggestion = (page: Page, name: string): Locator =>
  page.getByRole("listitem", { name });

const TOWNS = csv(
  "id,town,qty",
  "1,Oslo,5",
  "2,Rome,40",
  "3,Oslo,20",
  "4,,7",
  "5,OSLO,9",
);

test("facets combine, cover a download, and become a step", async ({
  app,
  page,
}) => {
  await app.start({ "t.csv": TOWNS });
  const { x, y } = await app.point("town", -1);
  await page.mouse.move(x, y + 30);
  await page.mouse.click(x, y + 30);
  await expect(facet(page, "town")).toContainText("Blank1 (20%)");
  await facet(page, "town").getByRole("checkbox", { name: "Oslo 2" }).check();
  await facet(page, "town").getByRole("checkbox", { name: "blank 1" }).check();
  await expect(view(page)).toContainText("3 of 5 rows");
  await app.columnMenu("qty", "Explore and filter");
  await facet(page, "qty").getByLabel("From").fill("6");
  await page.keyboard.press("Enter");
  await app.expectGrid(["id,town,qty", "3,Oslo,20", "4,,7"]);
  await app.expectAccessible();
  expect(await app.download()).toBe(TOWNS);
  await app.type("id", 1, "44");
  await app.expectGrid(["id,town,qty", "3,Oslo,20", "44,,7"]);
  await app.button("Keep these rows").click();
  await app.run();
  expect(await app.download()).toBe(csv("id,town,qty", "3,Oslo,20", "44,,7"));
});

test("search and replace works by keyboard, and names a bad pattern", async ({
  app,
  page,
}) => {
  await app.start({ "t.csv": TOWNS });
  await page.keyboard.press("ControlOrMeta+f");
  await expect(page.getByLabel("Search the table")).toBeFocused();
  await page.keyboard.type("(osl");
  await app.button("Use a regular expression").press("Enter");
  await expect(page.getByRole("alert").first()).toContainText("cannot be used");
  await page.getByLabel("Search the table").fill("oslo");
  await expect(view(page)).toContainText("3 of 5 rows");
  await page.getByLabel("Replace with").fill("Bergen");
  await page.keyboard.press("Enter");
  await app.run();
  expect(await app.download()).toBe(TOWNS.replaceAll(/oslo/gi, "Bergen"));
});

test("filling down uses the order on screen, which becomes a step", async ({
  app,
  page,
}) => {
  await app.start({ "t.csv": csv("k,v", "2,", "3,b", "1,a") });
  await app.columnMenu("k", "Sort the view", "Ascending");
  await app.expectGrid(["k,v", "1,a", "2,", "3,b"]);
  await app.addStep(
    "Fill the blanks in the column v of t with the value above.",
  );
  await expect(app.sentences).toHaveText([/^Sort t by k/, /^Fill/]);
  await app.run();
  await expect(view(page)).toBeHidden();
  expect(await app.download()).toBe(csv("k,v", "1,a", "2,a", "3,b"));
});

test("suggestions clean the grants sample, and the clean table gets none", async ({
  app,
  page,
}) => {
  await app.sample("Council grants");
  await app.button(/^Suggestions/).click();
  await expect(suggestion(page, "Stray spaces: Recipient")).toBeVisible();
  await app.expectAccessible();
  for (const name of [
    "Stray spaces: Recipient",
    "Dates in several formats",
    "A layout that is hard to sort",
  ]) {
    await suggestion(page, name).getByRole("button").first().click();
    await expect(suggestion(page, name)).toBeHidden();
  }
  await app.button("Review…").first().click();
  await page.getByLabel(/^Select all/).check();
  await app.expectAccessible();
  await app.button(/^Merge \d/).click();
  await expect(app.sentences).toHaveCount(4);
  await app.run();
  const cleaned = await app.download();
  expect(cleaned).toContain('2024-01-29,"£4,000",sport\n');
  expect(new Set(cleaned.match(/Canal Repair Caf.,/gi)).size).toBe(1);
  await app.button("Join them again").click();
  await app.run();
  expect(await app.download()).toContain(
    '2024-01-29,"£4,000",youth;sport;arts\n',
  );
  await page.goto("/");
  await app.start({ "clean.csv": csv("id,town", "1,Oslo", "2,Rome") });
  await app.button(/^Suggestions/).click();
  await expect(page.getByText("Nothing to suggest")).toBeVisible();
});

test("clusters and merged values become recodings", async ({ app, page }) => {
  await app.start({
    "t.csv": csv(
      "name,lang",
      "Marta Okafor,EN",
      "Marta Okafor,EN",
      "Marta Okafr,English",
      "Marta Okafur,FR",
    ),
  });
  await app.columnMenu("name", "Cluster spellings");
  await expect(page.getByText("No groups by this method")).toBeVisible();
  await app.button("Typos").click();
  await app.button("Marta Okafor").click();
  await app.button("Leave out Marta Okafur").click();
  await app.button("Merge 1 spelling").click();
  await app.run();
  await app.columnMenu("lang", "Explore and filter");
  await page.getByRole("checkbox", { name: "English 1" }).check();
  await page.getByRole("checkbox", { name: "EN 2" }).check();
  await app.button("Merge…").click();
  await app.button("Add the step").click();
  await app.run();
  expect(await app.download()).toBe(
    csv(
      "name,lang",
      "Marta Okafor,EN",
      "Marta Okafor,EN",
      "Marta Okafor,EN",
      "Marta Okafur,FR",
    ),
  );
});

test("a join explains repeats and near misses before it runs", async ({
  app,
}) => {
  await app.start({
    "orders.csv": csv("key,amount", "A,10", "007,5", "Acme\u00a0,1"),
    "customers.csv": csv("key,name", "A,x", "A,y", "7,z", "acme,w"),
  });
  await app.addStep("Join orders with customers on key.");
  await expect(app.script).toContainText("1 of 3 rows find a match");
  await expect(app.script).toContainText(
    "The total of amount goes from 16 to 26",
  );
  await expect(app.script).toContainText(
    "“007” and “7” differ only in leading zeros",
  );
  await app.expectAccessible();
  await app.button("Take the first match").click();
  await expect(app.sentences).toHaveText(/first match alone/);
  await app.button("Spell these keys as customers does").click();
  await expect(app.script).toContainText("3 of 3 rows find a match");
  await app.run();
  expect(await app.download()).toBe(
    csv("key,amount,name", "A,10,x", "7,5,z", "acme,1,w"),
  );
});

test("decisions on doubtful matches are kept in the script", async ({
  app,
  page,
}) => {
  await app.start({
    "a.csv": csv("x", "Berlim", "Ann Lee"),
    "b.csv": csv("y", "Berlin", "Anne Lee"),
  });
  await app.addStep(
    "Match a to the most similar row of b on x matching y, as a new table m.",
  );
  await app.button("Review…").click();
  const decide = (pair: string, name: string): Promise<void> =>
    page
      .getByRole("group", { name: pair })
      .getByRole("button", { name })
      .click();
  await decide("Berlim and Berlin", "Same");
  await decide("Ann Lee and Anne Lee", "Different");
  await app.expectAccessible();
  await app.button("Save 2 decisions").click();
  await expect(app.sentences).toHaveText(
    /accepting the pairs in same, rejecting the pairs in different/,
  );
  await app.run();
  expect(await app.download()).toBe(csv("x,y", "Berlim,Berlin", "Ann Lee,"));
});

test("an append lines up headers that drifted", async ({ app, page }) => {
  await app.start({
    "jan.csv": csv("id,Amount", "1,5"),
    "feb.csv": csv("id,amount_usd,note", "2,6,late"),
  });
  await app.addStep(
    "Append jan and feb, naming each row's table in month, as a new table year.",
  );
  await expect(app.script).toContainText("amount_usd may be Amount");
  await app.button("Line up…").click();
  await expect(page.getByLabel("amount_usd is the same as")).toHaveValue(
    "Amount",
  );
  await app.expectAccessible();
  await app.button("Line up 1 column").click();
  await expect(app.sentences).toHaveText(/same_columns/);
  await app.run();
  expect(await app.download()).toBe(
    csv("id,Amount,note,month", "1,5,,jan", "2,6,late,feb"),
  );
});

test("charts are drawn from all the rows", async ({ app, page }) => {
  await app.start({ "t.csv": TOWNS });
  await app.columnMenu("town", "Chart");
  const chart = page.getByRole("figure", { name: "Chart" });
  await expect(chart.locator(".recharts-bar-rectangle")).toHaveCount(4);
  await expect(chart).toContainText("From 5 rows.");
  await app.expectAccessible();
  await app.button("Line").click();
  await expect(chart.locator(".recharts-line-dot")).toHaveCount(5);
  await app.button("Scatter").click();
  await expect(page.getByRole("heading", { name: "qty by id" })).toBeVisible();
  await expect(chart.locator(".recharts-scatter-symbol")).toHaveCount(5);
});

test("header profiles are drawn again after Line up", async ({ app, page }) => {
  await app.start({
    "jan.csv": csv("id,Amount", "1,5"),
    "feb.csv": csv("id,amount_usd", "1,6", "1,7"),
  });
  const drawn = await page.evaluateHandle(() => {
    const texts: string[] = [];
    const canvas = CanvasRenderingContext2D.prototype;
    const fillText = canvas.fillText;
    canvas.fillText = function (...args: Parameters<typeof fillText>) {
      texts.push(args[0]);
      fillText.apply(this, args);
    };
    return texts;
  });
  const read = async (): Promise<string> => (await drawn.jsonValue()).join("|");
  await app.addStep(
    "Append jan and feb, naming each row's table in month, as a new table year.",
  );
  await app.tab("year").click();
  await expect.poll(read).toContain("% blank");
  expect(await read()).not.toContain("3 distinct");
  await app.button("Line up…").click();
  await expect(page.getByLabel("amount_usd is the same as")).toHaveValue(
    "Amount",
  );
  await app.button("Line up 1 column").click();
  await expect.poll(read).toContain("3 distinct");
});
