import { expect, test } from "./harness";

const ORDERS = { "orders.csv": "id,who,qty\n1, ann,2\n2,bob,5\n3,ann,4\n" };

test("the palette opens a form for every kind of step", async ({
  app,
  page,
}) => {
  await app.start(ORDERS);
  const forms: { title: string }[] = await (
    await page.request.get("/api/forms")
  ).json();
  await app.button("Commands").click();
  await expect
    .poll(() => page.getByRole("option").allTextContents())
    .toEqual(
      expect.arrayContaining(
        forms
          .map(({ title }) => `${title}…`)
          .filter((title) => title !== "Make hand edits…"),
      ),
    );
});

test("menus chain steps on a preview, by mouse", async ({ app, page }) => {
  await app.start(ORDERS);
  await app.columnMenu("who", "Clean", "Trim spaces");
  await app.button("Preview").click();
  await expect(page.getByRole("main")).toContainText("1 cell changed");
  await app.click("who", 0);
  await expect(app.statusLine).toContainText("who: ann (was ann)");

  await app.columnMenu("who", "Split and combine", "Group and summarise");
  const measures = page.getByRole("group", { name: "Work out" });
  await measures.getByRole("combobox").selectOption({ label: "The sum of …" });
  await measures.getByRole("combobox").last().selectOption("qty");
  await measures.getByRole("textbox").fill("total");
  await app.button("Preview").click();
  await app.expectGrid(["who,total", "ann,6", "bob,5"]);

  await app.button("Menu of step 2").click();
  await app.choose("All options");
  await measures.getByRole("textbox").fill("pieces");
  await app.button("Preview").click();
  await app.expectGrid(["who,pieces"]);
  await app.run();
  expect(await app.download()).toBe("who,pieces\nann,6\nbob,5\n");
});

test("a sentence is completed word by word", async ({ app, page }) => {
  await app.start(ORDERS);
  await app.button("Add a step").click();
  await page.keyboard.type("sor");
  for (const name of [/^sort/, "orders", /^by/, "qty", "descending"])
    await page
      .getByRole("listbox")
      .getByRole("option", { name })
      .first()
      .click();
  await page.keyboard.press("Enter");
  await expect(app.sentences).toHaveText(["Sort orders by qty descending."]);
});

test("the chat box completes a value, and has ideas for the table", async ({
  app,
  page,
}) => {
  await app.sample("Shop orders");
  await app.tab("orders").click();
  const box = page.getByRole("textbox", { name: "Request" });
  await box.pressSequentially("keep espr");
  await page.getByRole("option", { name: "Espresso beans" }).click();
  await expect(box).toHaveValue("keep Espresso beans ");
  await app.button("Ideas for this table").click();
  await app.choose("Remove duplicate rows");
  await expect(box).toHaveValue("Remove duplicate rows");
  await expect(box).toBeFocused();
});
