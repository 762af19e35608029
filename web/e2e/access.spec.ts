import type { Locator, Page } from "@playwright/test";
import { expect, test } from "./harness";

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({
    app,
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await expect(page.getByText("Try a sample")).toBeVisible();
    await app.expectAccessible();
    await app.sample("Course surveys");
    await app.expectAccessible();
    await app.ask("drop rows of autumn with too many missing values");
    await expect(app.question).toBeVisible();
    await app.expectAccessible();
    await app.answer(/%/);
    await expect(page.getByRole("main")).toContainText("removed");
    await app.expectAccessible();
    await app.run();
    await app.button("Versions").click();
    await expect(page.getByTestId("graph")).toContainText("autumn_v2");
    await app.expectAccessible();
    await app.button("History").click();
    await app.button("Commands").click();
    await app.expectAccessible();
    await page.keyboard.type("Sort");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("dialog", { name: "Sort" })).toBeVisible();
    await app.expectAccessible();
  });
}

async function tabTo(page: Page, target: Locator): Promise<void> {
  await expect(target).toBeVisible();
  for (let presses = 0; presses < 60; presses++) {
    if (
      await target.evaluate((element) =>
        element.contains(document.activeElement),
      )
    )
      return;
    await page.keyboard.press("Tab");
  }
  throw new Error(`Tab does not reach ${target}`);
}

test("the main path works by keyboard alone", async ({ app, page }) => {
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await tabTo(page, page.getByRole("button", { name: "Course surveys" }));
  await press("Enter");
  await app.settled();
  await tabTo(page, app.button("Record"));
  await press("Enter");
  await expect(app.button("Cancel")).toBeVisible();
  await tabTo(page, page.getByTestId("data-grid-canvas"));
  await press("Home", "ArrowRight", "ArrowRight");
  await expect(app.statusLine).toContainText("Gender");
  await press("Shift+F10");
  await expect(page.getByRole("menu")).toBeVisible();
  await press("End");
  await expect(
    page.getByRole("menuitem", { name: "Delete column" }),
  ).toBeFocused();
  await press("Enter");
  await expect(page.getByText("1 edit")).toBeVisible();
  await press("Control+k");
  await page.keyboard.type("stop rec");
  await press("Enter");
  await tabTo(page, app.question.getByRole("button").first());
  await press("Enter");
  await expect(app.sentences.first()).toContainText("Gender");

  await press("Control+/");
  await page.keyboard.type("sort autumn by na");
  await expect(
    page.getByRole("option", { name: "Name" }).first(),
  ).toBeVisible();
  await press("Tab", "Enter");
  await expect(app.sentences.last()).toContainText("Sort");
  await press("Control+Enter");
  await expect(app.lastMessage).toContainText("Ran");
  await press("Control+k");
  await page.keyboard.type("download autumn");
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    press("Enter"),
  ]);
  expect(file.suggestedFilename()).toBe("autumn_v2.csv");
  await expect(app.cell(1, 0)).toHaveText("Amara Okafor");
});
