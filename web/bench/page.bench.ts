// Times everyday actions in Chromium, from the click or key until the grid has drawn its rows.
// TABLES is a folder of the survey's tables, and REINS_BIN a release build.

import type { Page } from "@playwright/test";
import { join } from "node:path";
import { test, type App } from "../e2e/harness";

const FOLDER = process.env.TABLES ?? ".";
const COLUMNS = { ledger: "ref", wide: "m1", long: "body" };

/** Prints how long an action takes to show new rows, and the longest that the page stood still. */
async function timed(
  page: Page,
  label: string,
  action: () => Promise<unknown>,
): Promise<void> {
  await page.waitForTimeout(2000);
  const pauses = await page.evaluateHandle(() => {
    const found = [0];
    new PerformanceObserver((tasks) =>
      found.push(...tasks.getEntries().map(({ duration }) => duration)),
    ).observe({ type: "longtask" });
    return found;
  });
  const start = performance.now();
  await Promise.all([page.waitForResponse(/\/(rows|diff)\b/), action()]);
  await page.waitForFunction(() =>
    document.querySelector("[data-testid=grid][aria-busy=false]"),
  );
  const time = (performance.now() - start).toFixed();
  await page.waitForTimeout(1000);
  const pause = Math.max(...(await pauses.jsonValue())).toFixed();
  console.log(`${label}: ${time} ms, longest pause ${pause} ms`);
}

async function open(app: App, table: string): Promise<void> {
  const [picker] = await Promise.all([
    app.page.waitForEvent("filechooser"),
    app.button("Choose files").click(),
  ]);
  await timed(app.page, "open", () =>
    picker.setFiles(join(FOLDER, `${table}.csv`)),
  );
}

async function run(app: App, label: string): Promise<void> {
  await app.script.getByRole("button", { name: "Run", exact: true }).focus();
  await timed(app.page, label, () => app.page.keyboard.press("Enter"));
}

for (const [table, column] of Object.entries(COLUMNS))
  test(table, async ({ app, page }) => {
    const press = (key: string) => () => page.keyboard.press(key);
    await open(app, table);
    await app.click(column, 0);
    await page.keyboard.type("7");
    await timed(page, "type a cell", press("Enter"));

    await app.button("Add a step").click();
    await page
      .getByRole("textbox", { name: "New step" })
      .fill(`Set ${column} of ${table} to UPPER(${column} & "x")`);
    await timed(page, "preview a step", press("Enter"));
    await run(app, "run it");

    await app.columnMenu(column, "Sort the view");
    await page
      .getByRole("menuitem", { name: "Descending", exact: true })
      .focus();
    await timed(page, "sort the view", press("Enter"));
    await app.click(column, 0);
    await timed(page, "go to the last cell", press("ControlOrMeta+End"));
  });

test("a script of 100 steps", async ({ app, page }) => {
  await open(app, "ledger");
  const steps = Array.from({ length: 100 }, (_, step) => ({
    op: "set",
    tables: ["ledger"],
    columns: ["units"],
    formula: `units + ${step}`,
  }));
  const script = `/api${new URL(page.url()).pathname}/script`;
  await timed(page, "preview", () =>
    page.request.put(script, { data: { source: { steps } } }),
  );
  await run(app, "run");
});

test("300 tables", async ({ app, page }) => {
  const files = Array.from({ length: 300 }, (_, table): [string, string] => [
    `t${table}.csv`,
    `id,c${table}\n1,a\n2,b\n`,
  ]);
  await timed(page, "open", () =>
    app.pick(app.button("Choose files"), Object.fromEntries(files)),
  );
  await app.tab("t200").focus();
  await timed(page, "show the next", () => page.keyboard.press("ArrowRight"));
  await app.click("c201", 0);
  await page.keyboard.type("7");
  await timed(page, "type a cell", () => page.keyboard.press("Enter"));
});
