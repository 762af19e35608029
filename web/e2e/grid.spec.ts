import { expect, hold, test } from "./harness";

const FRUIT = {
  "fruit.csv": "name,qty,price\napple,2,1.50\npear,3,2.00\nplum,5,0.40\n",
};

test("fast typing loses no key, and grows the table", async ({ app, page }) => {
  await app.start(FRUIT);
  await app.click("name", 0);
  await page.keyboard.type("fig\nkiwi\nlime\nquince");
  for (const key of ["Tab", "7", "Tab", ..."0.90", "Enter"])
    await page.keyboard.press(key);
  await app.expectGrid([
    "name,qty,price",
    "fig,2,1.50",
    "kiwi,3,2.00",
    "lime,5,0.40",
    "quince,7,0.90",
  ]);
  expect(await app.download()).toBe(
    "name,qty,price\nfig,2,1.50\nkiwi,3,2.00\nlime,5,0.40\nquince,7,0.90\n",
  );
});

test("spreadsheet keys edit, cancel, clear, fill, undo and redo", async ({
  app,
  page,
}) => {
  await app.start(FRUIT);
  await app.click("name", 0);
  for (const key of ["F2", "s", "Enter", "x", "Escape", "Delete"])
    await page.keyboard.press(key);
  await app.expectGrid(["name,qty,price", "apples,2,1.50", ",3,2.00"]);
  await page.keyboard.press("Control+d");
  await app.expectGrid(["name,qty,price", "apples,2,1.50", "apples,3,2.00"]);
  await page.keyboard.press("Control+z");
  await app.expectGrid(["name,qty,price", "apples,2,1.50", ",3,2.00"]);
  await page.keyboard.press("Control+Shift+z");
  await app.expectGrid(["name,qty,price", "apples,2,1.50", "apples,3,2.00"]);
});

test("rows and columns are inserted, renamed, dragged and deleted", async ({
  app,
  page,
}) => {
  await app.start(FRUIT);
  await app.columnMenu("qty", "Rename column");
  await page.getByRole("textbox", { name: "Name" }).fill("count");
  await page.keyboard.press("Enter");
  await app.columnMenu("count", "Insert column", "After");
  await page.getByRole("textbox", { name: "Name" }).fill("note");
  await page.keyboard.press("Enter");
  await app.expectGrid(["name,count,note,price"]);
  await app.drag(await app.point("price", -1), await app.point("count", -1));
  await app.expectGrid(["name,price,count,note"]);
  await app.drag(await app.point(-1, 2), await app.point(-1, 0));
  await app.expectGrid([
    "name,price,count,note",
    "plum,0.40,5,",
    "apple,1.50,2,",
  ]);
  await app.click(-1, 1, "right");
  await app.choose("Delete row");
  await app.expectGrid([
    "name,price,count,note",
    "plum,0.40,5,",
    "pear,2.00,3,",
  ]);
  await app.click("name", 1, "right");
  await app.choose("Insert row", "Above");
  await app.expectGrid([
    "name,price,count,note",
    "plum,0.40,5,",
    ",,,",
    "pear,2.00,3,",
  ]);
});

test("cells, rows and columns are pasted, also between tables", async ({
  app,
  page,
}) => {
  await app.start({ ...FRUIT, "more.csv": "name,qty\nfig,1\n" });
  await app.tab("fruit").click();
  await app.click(-1, 1);
  await page.keyboard.press("Control+c");
  await page.keyboard.press("Control+v");
  await app.expectGrid([
    "name,qty,price",
    "apple,2,1.50",
    "pear,3,2.00",
    "pear,3,2.00",
    "plum,5,0.40",
  ]);

  await app.tab("more").click();
  await app.click("name", 0);
  await page.evaluate(() =>
    navigator.clipboard.writeText("a\t1\nb\t2\nc\t3\nd\t4\n"),
  );
  await page.keyboard.press("Control+v");
  await app.expectGrid(["name,qty", "a,1", "b,2", "c,3", "d,4"]);

  await app.tab("fruit").click();
  await app.click("price", -1);
  await page.keyboard.press("Control+c");
  await app.tab("more").click();
  await app.click("qty", -1);
  await page.keyboard.press("Control+v");
  await app.expectGrid([
    "name,qty,price",
    "a,1,1.50",
    "b,2,2.00",
    "c,3,2.00",
    "d,4,0.40",
  ]);
});

test("a blank table can be filled", async ({ app }) => {
  await app.button("Blank table").click();
  await app.type(0, 0, "007");
  await expect(app.cell(0, 0)).toHaveText("007");
  expect(await app.download()).toContain("\n007");
});

test("a formula in a cell becomes a computed column", async ({ app, page }) => {
  await app.start(FRUIT);
  await app.click("price", 0);
  await page.keyboard.type("=qty*pri");
  await page.getByRole("option", { name: "price" }).first().click();
  await page.keyboard.press("Enter");
  await expect(app.cell(3, 1)).toHaveText("6.00");
  await expect(page.getByText("1 column added")).toBeVisible();
  await app.run();
  expect(await app.download()).toMatch(
    /\napple,2,1\.50,3\.00\npear,3,2\.00,6\.00\nplum,5,0\.40,2\.00\n$/,
  );
});

test("a wide, long table is resized, frozen and scrolled to its last cell", async ({
  app,
  page,
}) => {
  const names = Array.from({ length: 30 }, (_, column) => `c${column}`);
  const rows = Array.from({ length: 5000 }, (_, row) =>
    names.map((name) => `${name}r${row}`).join(","),
  );
  await app.start({ "big.csv": [names.join(","), ...rows].join("\n") });
  const [first, second] = [
    await app.point("c0", -1),
    await app.point("c1", -1),
  ];
  const edge = { x: (first.x + second.x) / 2, y: first.y };
  await app.drag(edge, { ...edge, x: edge.x + 100 });
  await expect
    .poll(async () => (await app.point("c1", -1)).x)
    .toBeCloseTo(second.x + 100, -1);

  await app.columnMenu("c0", "Freeze up to here");
  await app.click("c1", 0);
  await page.keyboard.press("Control+End");
  await expect(app.cell(29, 4999)).toHaveText("c29r4999");
  await expect(app.cell(0, 4999)).toHaveText("c0r4999");
  await expect(app.cell(1, 4999)).toHaveCount(0);
});

test("a double click edits a cell, and a click elsewhere keeps what was typed", async ({
  app,
  page,
}) => {
  await app.start(FRUIT);
  const { x, y } = await app.point("name", 1);
  await page.mouse.dblclick(x, y);
  await page.getByRole("textbox", { name: "Edit name" }).pressSequentially("s");
  await app.click("qty", 2);
  await app.expectGrid([
    "name,qty,price",
    "apple,2,1.50",
    "pears,3,2.00",
    "plum,5,0.40",
  ]);
});

test("a double click on a header renames its column", async ({ app, page }) => {
  await app.start(FRUIT);
  const { x, y } = await app.point("name", -1);
  await page.mouse.dblclick(x - 10, y);
  await expect(page.getByRole("dialog", { name: "Rename name" })).toBeVisible();
});

test("filling down and downloading take in a cell that is still being stored", async ({
  app,
  page,
}) => {
  await app.start(FRUIT);
  await app.click("name", 0);
  const release = await hold(page, /\/edits$/);
  await page.keyboard.type("fig\n");
  await page.keyboard.press("Control+d");
  const file = app.download();
  await expect(page.getByRole("menu")).toContainText("Storing your edits");
  release();
  expect(await file).toContain("fig,2,1.50\nfig,3,2.00\n");
});

test("an edit of a row that has since moved follows it", async ({
  app,
  page,
}) => {
  await app.start(FRUIT);
  const { x, y } = await app.point("name", 1);
  await app.click(-1, 0, "right");
  const release = await hold(page, /\/rows\?/);
  await app.choose("Delete row");
  await expect(page.getByTestId("grid")).toHaveAttribute("aria-busy", "true");
  await page.mouse.dblclick(x, y);
  await expect(page.getByRole("textbox", { name: "Edit name" })).toHaveValue(
    "pear",
  );
  await page.keyboard.type("s\n");
  release();
  await app.expectGrid(["name,qty,price", "pears,3,2.00", "plum,5,0.40"]);
});
