import type { Page } from "@playwright/test";
import { App, expect, hold, test } from "./harness";

const numbers = Array.from({ length: 30_000 }, (_, row) => `${row},w${row}\n`);
const FILES = {
  "big.csv": `n,word\n${numbers.join("")}`,
  "notes.csv": "note\n-\n-\n-\n",
};
const repeated = (count: number, formula: string): object[] =>
  Array<object>(count).fill({
    op: "set",
    tables: ["big"],
    columns: ["n"],
    formula,
  });
const SHORT = repeated(5, "n + 1");
/** Minutes of work, so that no test races its end. */
const ENDLESS = repeated(
  100,
  String.raw`n + LEN(REGEXREPLACE(REPT(word & n, 10), "(\d)\B", ""))`,
);

async function setScript(app: App, steps: object[]): Promise<void> {
  const script = `/api${new URL(app.page.url()).pathname}/script`;
  await expect(
    await app.page.request.put(script, { data: { source: { steps } } }),
  ).toBeOK();
  await expect(app.script.getByText(`${steps.length} steps`)).toBeVisible();
}

async function startRun(app: App, steps: object[]): Promise<void> {
  await setScript(app, steps);
  await app.script.getByRole("button", { name: "Run", exact: true }).click();
}

async function expectProgress(page: Page): Promise<void> {
  await expect(page.getByRole("log").getByRole("status")).toContainText(
    new RegExp(`Step \\d+ of ${ENDLESS.length}`),
  );
}

async function expectRan(app: App): Promise<void> {
  await expect(app.script.getByText("Ran", { exact: true })).toBeVisible();
}

test("a run goes on through a reload while another tab types, and cancelling it keeps what was typed", async ({
  app,
  page,
  context,
}) => {
  await app.start(FILES);
  await startRun(app, ENDLESS);
  await expectProgress(page);
  await page.reload();
  await expectProgress(page);

  const other = new App(await context.newPage());
  await other.page.goto(page.url());
  await other.tab("notes").click();
  await other.click("note", 0);
  await other.page.keyboard.type("one\ntwo\nthree\n");
  await other.expectGrid(["note", "one", "two", "three"]);
  await expect(app.button(/^Undo: Set note to “three”/)).toBeVisible();
  await expectProgress(other.page);
  await other.page.close();

  const cancel = page.getByRole("log").getByRole("button", { name: "Cancel" });
  await expect(cancel).toBeInViewport();
  await cancel.click();
  await expect(page.getByRole("log").getByRole("status")).toHaveCount(0);
  await app.expectGrid(["n,word", "0,w0"]);
  await app.tab("notes").click();
  await app.expectGrid(["note", "one", "two", "three"]);
});

test("a run that loses its server changes nothing, and the next one lands", async ({
  app,
  page,
  server,
}) => {
  await app.start(FILES);
  await startRun(app, ENDLESS);
  await expectProgress(page);
  await server.stop();
  await expect(page.getByText("The connection to Reins is lost")).toBeVisible();
  await server.start();
  await startRun(app, SHORT);
  await expectRan(app);
  await app.expectGrid(["n,word", `${SHORT.length},w0`]);
});

test("a preview or a run that ends late leaves the person in the table that they turned to", async ({
  app,
  page,
}) => {
  await app.start(FILES);
  const releasePreview = await hold(page, /\/script\/preview$/);
  await setScript(app, SHORT);
  await app.tab("notes").click();
  releasePreview();
  await expect(app.tab("big")).toContainText("(preview)");
  await app.type("note", 0, "one");
  await expect(app.tab("big")).toContainText("(preview)");
  await app.expectGrid(["note", "one"]);

  const releaseRun = await hold(page, /\/script\/run$/);
  await app.script.getByRole("button", { name: "Run", exact: true }).click();
  await app.click("note", 2);
  await page.keyboard.type("tw");
  const answered = page.waitForResponse(/\/script\/run$/);
  releaseRun();
  await answered;
  await expectRan(app);
  await page.keyboard.type("o\n");
  await app.expectGrid(["note", "one", "-", "two"]);
  await app.tab("big").click();
  await app.expectGrid(["n,word", `${SHORT.length},w0`]);
});
