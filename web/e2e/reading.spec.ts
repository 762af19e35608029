import { readFile } from "node:fs/promises";
import { expect, test } from "./harness";

const SALES =
  "Sales in March\n\nregion;sold\nNorth;5,5\nSouth;7\nTotal;12,5\nSource: the tills\n";

test("a messy file opens at once, and its reading can be changed", async ({
  app,
  page,
}) => {
  await app.start({ "sales.csv": SALES });
  await app.expectGrid(["region,sold", "North,5,5", "South,7", "Total,12,5"]);
  await app.button(/Leave out the totals/).click();
  await expect(app.statusLine).toContainText("2 rows");
  expect(await app.download()).toBe("region,sold\nNorth,5.5\nSouth,7\n");

  await app.button("Table menu").click();
  await app.choose(/Change how the file is read/);
  await expect(page.getByRole("region", { name: "In the file" })).toContainText(
    "set asideSales in March",
  );
  await app.expectAccessible();
  await page.getByLabel("Cells", { exact: true }).fill("nonsense!");
  await expect(page.getByRole("alert")).toContainText("not a range");
  await page.getByLabel("Cells", { exact: true }).fill("");
  await app.button("Make row 4 the header").click();
  await expect(
    page.getByRole("region", { name: "As a table" }).locator("th").first(),
  ).toHaveText("North");
  await app.button("Read this way").click();
  await app.expectGrid(["North,5,5", "South,7"]);
});

test("lined-up text can be split, and an offer taken back", async ({
  app,
  page,
}) => {
  await app.start({
    "ages.txt": "name      joined\nAnn Lee    45468\nBo         45470\n",
  });
  await app.button("Table menu").click();
  await app.choose(/Change how the file is read/);
  await page.getByLabel("Separator").selectOption("Spaces that line up");
  const table = page.getByRole("region", { name: "As a table" });
  await expect(table.locator("th")).toHaveText(["name", "joined"]);
  await expect(page.getByRole("region", { name: "In the file" })).toContainText(
    "Ann Lee 45468",
  );
  await app.button("Read them as dates").click();
  await expect(table).toContainText("2024-06-25");
  await page.getByLabel("Read joined as dates").click();
  await expect(table).toContainText("45468");
  await app.button("Read this way").click();
  await app.expectGrid(["name,joined", "Ann Lee,45468", "Bo,45470"]);
});

test("pasted cells become a table that leaves as a workbook", async ({
  app,
  page,
}) => {
  await app.button("Paste cells").click();
  await page
    .getByRole("textbox", { name: "Cells" })
    .fill("code\tnote\n007\t=same as above\n");
  await app.button("Open as a table").click();
  await app.settled();
  await app.button("Download").click();
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    app.choose(/^Excel workbook/),
  ]);
  await app.button("Add a table").click();
  await app.pick(page.getByRole("menuitem", { name: "Upload files" }), {
    "again.xlsx": await readFile(await file.path()),
  });
  await expect(app.tab("again")).toHaveAttribute("aria-selected", "true");
  await app.expectGrid(["code,note", "007,=same as above"]);
});

test("files with the same columns can be made one table", async ({ app }) => {
  await app.start({
    "jan.csv": "item,qty\npen,1\n",
    "feb.jsonl": '{"qty":2,"item":"ink"}\n{"qty":\n',
  });
  await app.button("Make one table").click();
  await app.button("Make the table").click();
  await app.expectGrid(["source,item,qty", "jan,pen,1", "feb,ink,2"]);
});

test("a survey's question texts label its columns", async ({ app }) => {
  await app.start({
    "survey.csv":
      "Q1,Q2\nHow old are you?,How many rooms has your home?\n31,2\n45,4\n",
  });
  await app.expectGrid(["Q1,Q2", "31,2", "45,4"]);
  await app.click(0, 0);
  await expect(app.statusLine).toContainText("Q1 (How old are you?): 31");
});
