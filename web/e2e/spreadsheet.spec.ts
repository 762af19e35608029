// The grid as someone who knows spreadsheets expects it.
import { expect, hold, test } from "./harness";

const SALES = {
  "sales.csv": "name,city,amount\nada,Oslo,40\nbo,Lima,900\ncy,Rome,75\n",
};

test("typing down a filtered column corrects each row that is shown", async ({
  app,
  page,
}) => {
  await app.start({
    "t.csv":
      "id,city\n1,unknown\n2,Oslo\n3,unknown\n4,unknown\n5,Rome\n6,unknown\n",
  });
  await app.command("Search and replace");
  await page.getByLabel("Search the table").fill("unknown");
  await app.expectGrid(["id,city", "1,unknown", "3,unknown"]);
  await app.type("city", 0, "Ayr");
  await app.settled();
  await page.keyboard.type("Bath\nCork\nDerby\n");
  await app.expectGrid(["id,city", "1,Ayr", "3,Bath", "4,Cork", "6,Derby"]);
  await app.button("Apply again").click();
  await expect(page.getByRole("status", { name: "View" })).toContainText(
    "0 of 6",
  );
  await app.button("Clear the view").click();
  await app.expectGrid([
    "id,city",
    "1,Ayr",
    "2,Oslo",
    "3,Bath",
    "4,Cork",
    "5,Rome",
    "6,Derby",
  ]);
  await expect(page.getByTestId("grid").locator(":focus")).toHaveCount(1);
});

test("a click on the cell that has the cursor gives the grid the keys", async ({
  app,
  page,
}) => {
  await app.start(SALES);
  await app.type("name", 0, "x");
  await app.button(/^Undo/).click();
  await page.getByRole("textbox", { name: "Request" }).click();
  await app.type("name", 1, "Di Smith");
  await app.expectGrid([
    "name,city,amount",
    "ada,Oslo,40",
    "Di Smith,Lima,900",
  ]);
  await page.keyboard.press("Control+End");
  await expect(app.statusLine).toContainText("amount: 75");
});

test("what is typed just after an undo lands on its row", async ({
  app,
  page,
}) => {
  await app.start(SALES);
  await app.click(-1, 0, "right");
  await app.choose("Delete row");
  await app.click("city", 0);
  const release = await hold(page, /\/undo$/);
  await page.keyboard.press("Control+z");
  await page.keyboard.type("Quito\n");
  release();
  await app.expectGrid(["name,city,amount", "ada,Oslo,40", "bo,Quito,900"]);
});

test("whole rows and columns move when they are cut, and paste as they were copied", async ({
  app,
  page,
}) => {
  await app.start(SALES);
  const carry = async (
    key: string,
    from: Parameters<typeof app.click>,
    to: typeof from,
  ) => {
    await app.click(...from);
    await page.keyboard.press(key);
    await app.click(...to);
    await page.keyboard.press("Control+v");
  };
  await carry("Control+x", [-1, 0], [-1, 2]);
  await app.expectGrid([
    "name,city,amount",
    "bo,Lima,900",
    "cy,Rome,75",
    "ada,Oslo,40",
  ]);
  await carry("Control+x", ["name", -1], ["city", -1]);
  await app.expectGrid(["city,name,amount", "Lima,bo,900"]);

  await app.click("amount", -1);
  await page.keyboard.press("Control+c");
  await page.keyboard.press("Delete");
  await app.expectGrid(["city,name,amount", "Lima,bo,"]);
  await page.keyboard.press("Control+v");
  await app.expectGrid([
    "city,name,amount",
    "Lima,bo,900",
    "Rome,cy,75",
    "Oslo,ada,40",
  ]);
});

test("cells from a spreadsheet's clipboard arrive as they were shown there", async ({
  app,
  page,
}) => {
  await app.start(SALES);
  await app.click("name", 1);
  // Excel on Windows: CRLF after each row, a quoted cell with a bare LF, and a table in HTML beside the text.
  await page.evaluate(() => {
    const text =
      '007\t"12 High St\nLeeds"\t$1,200.50\r\n3" pipe\t\t14%\r\nZoë\t"say ""hi""\tnow"\t\r\n';
    const html =
      "<html xmlns:x='urn:schemas-microsoft-com:office:excel'><table><tr><td x:num='7'>007</td></tr></table></html>";
    return navigator.clipboard.write([
      new ClipboardItem({
        "text/plain": new Blob([text], { type: "text/plain" }),
        "text/html": new Blob([html], { type: "text/html" }),
      }),
    ]);
  });
  await page.keyboard.press("Control+v");
  await expect(app.cell(0, 3)).toHaveText("Zoë");
  expect(await app.download()).toBe(
    'name,city,amount\nada,Oslo,40\n007,"12 High St\nLeeds","$1,200.50"\n"3"" pipe",,14%\nZoë,"say ""hi""\tnow",\n',
  );
});

test("a reload keeps the open cell, the request and the view", async ({
  app,
  page,
}) => {
  await app.start(SALES);
  await app.columnMenu("amount", "Sort the view", "Descending");
  await page.getByRole("textbox", { name: "Request" }).fill("remove the ro");
  await app.click("city", 0);
  await page.keyboard.type("Quito");
  await page.reload();
  await app.expectGrid(["name,city,amount", "bo,Quito,900", "cy,Rome,75"]);
  await expect(page.getByRole("textbox", { name: "Request" })).toHaveValue(
    "remove the ro",
  );
});

test("records are typed with Tab and Enter, at once after a click on New row", async ({
  app,
  page,
}) => {
  await app.start(SALES);
  await app.click("amount", 0);
  const { x, y } = await app.point("name", 3);
  const release = await hold(page, /\/edits$/);
  await page.mouse.move(x, y);
  await page.mouse.click(x, y);
  for (const record of [
    ["di", "Oslo", "820"],
    ["ed", "Lima", "12"],
  ])
    for (const [index, cell] of record.entries()) {
      await page.keyboard.type(cell);
      await page.keyboard.press(index < 2 ? "Tab" : "Enter");
    }
  release();
  expect(await app.download()).toBe(
    `${SALES["sales.csv"]}di,Oslo,820\ned,Lima,12\n`,
  );
});

test("a cell that is left open for another table is stored once", async ({
  app,
  page,
}) => {
  await app.start({ ...SALES, "towns.csv": "city\nOslo\n" });
  await app.tab("sales").click();
  await app.click("name", 2);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.type("di");
  await app.tab("towns").click();
  await app.settled();
  await app.tab("sales").click();
  expect(await app.download()).toBe(`${SALES["sales.csv"]}di,,\n`);
});

test("an earlier version refuses a paste in words, and gives a column as it was", async ({
  app,
  page,
}) => {
  await app.start(SALES);
  await app.type("amount", 0, "41");
  await app.button("Versions").click();
  const show = async (name: string): Promise<void> => {
    await page.getByTestId("graph").getByRole("button", { name }).click();
    await expect(app.statusLine).toContainText(name);
    await app.click("amount", -1);
  };
  await show("sales_v1");
  await page.keyboard.press("Control+c");
  await expect(page.getByText("Copied 1 column")).toBeVisible();
  await page.keyboard.press("Control+v");
  await expect(page.getByText("Only the current version")).toBeVisible();
  await show("sales_v2");
  await page.keyboard.press("Control+v");
  await app.expectGrid(["name,city,amount", "ada,Oslo,40"]);
});

test("typing in a selected row starts at its first cell", async ({
  app,
  page,
}) => {
  await app.start(SALES);
  await app.click(-1, 1, "right");
  await app.choose("Insert row", "Above");
  await app.expectGrid(["name,city,amount", "ada,Oslo,40", ",,"]);
  await app.click(-1, 1);
  await page.keyboard.type("al\n");
  await app.expectGrid(["name,city,amount", "ada,Oslo,40", "al,,"]);
});
