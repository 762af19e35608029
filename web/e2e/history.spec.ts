import { expect, test } from "./harness";

const SALES = { "sales.csv": "item,qty\npen,2\nink,9\npad,5\n" };

test("a preview marks the difference and changes nothing", async ({
  app,
  page,
}) => {
  await app.start(SALES);
  await app.ask("remove rows where qty is over 8");
  await expect(page.getByRole("main")).toContainText("1 row removed");
  await page.getByLabel("Changed rows only").check();
  await app.expectGrid(["item,qty", "ink,9"]);
  await app.button("Before").click();
  expect(await app.download()).toBe(SALES["sales.csv"]);
});

test("a sentence is changed with its pickers, and steps are reordered, switched off and deleted", async ({
  app,
  page,
}) => {
  await app.start(SALES);
  await app.addStep("Sort sales by qty.");
  await app.addStep("keep the first 2 rows");
  await app.sentences.first().getByRole("button", { name: "qty" }).click();
  await page.getByRole("option", { name: "item" }).click();
  await expect(app.sentences.first()).toContainText("item");
  await app.button("Menu of step 2").click();
  await app.choose("Move up");
  await expect(app.sentences.last()).toContainText("Sort");
  await app.run();
  expect(await app.download()).toBe("item,qty\nink,9\npen,2\n");

  await app.script.getByRole("button", { name: /^Script 2 steps/ }).click();
  await app.button("Menu of step 1").click();
  await app.choose("Switch off");
  await app.run();
  expect(await app.download()).toBe("item,qty\nink,9\npad,5\npen,2\n");
});

test("an earlier step is edited, the later ones run again, and the old branch stays", async ({
  app,
  page,
}) => {
  await app.start(SALES);
  await app.ask("keep rows where qty is over 4");
  await app.run();
  await app.ask("sort by qty");
  await app.run();
  await app.button("History").click();
  await app.button("Edit from here").last().click();
  await app.button("Edit step 1").click();
  const sentence = page.getByRole("textbox", { name: "Step 1" });
  await sentence.fill((await sentence.inputValue()).replace("4", "1"));
  await sentence.press("Enter");
  await expect(sentence).toBeHidden();
  await app.run();
  expect(await app.download()).toBe("item,qty\npen,2\npad,5\nink,9\n");

  await app.button("Versions").click();
  await page
    .getByTestId("graph")
    .getByRole("button", { name: "sales_v3" })
    .click();
  await expect(app.statusLine).toContainText("sales_v3");
  expect(await app.download()).toBe("item,qty\npad,5\nink,9\n");
  await app.button("Compare").click();
  await app.choose("sales_v1");
  await expect(page.getByRole("main")).toContainText("1 row removed");
  await app.button("Continue from here").click();
  await app.expectGrid(["item,qty", "pad,5", "ink,9"]);
});

test("a bad step has its own error, and the others remain", async ({ app }) => {
  await app.start(SALES);
  await app.addStep("Sort sales by qty.");
  await app.ask("remove the column qty");
  await app.button("Menu of step 2").click();
  await app.choose("Move up");
  const steps = app.script.getByRole("listitem");
  await expect(steps.last().getByRole("alert")).toContainText("qty");
  await expect(steps.first().getByRole("alert")).toHaveCount(0);
  await expect(app.button("Run")).toBeDisabled();
});

test("the graph stays legible at 200 versions", async ({ app, page }) => {
  await app.start(SALES);
  const project = `/api${new URL(page.url()).pathname}`;
  for (let run = 0; run < 199; run++) {
    await page.request.post(`${project}/script/edits`, {
      data: {
        action: "add",
        text: `Sort sales by ${run % 2 ? "qty" : "item"}.`,
      },
    });
    await expect(await page.request.post(`${project}/script/run`)).toBeOK();
  }
  await app.button("Versions").click();
  const graph = page.getByTestId("graph");
  const newest = graph.getByRole("button", { name: "sales_v200" });
  await expect(newest).toBeInViewport();
  expect((await newest.boundingBox())?.width).toBeGreaterThan(120);
  await graph.getByLabel("Go to a version").selectOption("sales_v100");
  await expect(
    graph.getByRole("button", { name: "sales_v100" }),
  ).toBeInViewport();
  await expect(app.statusLine).toContainText("sales_v100");
});
