import type { Page } from "@playwright/test";
import { App, expect, test } from "./harness";

test.slow();

const ROWS = 30_000;
const STEPS = 150;
const numbers = Array.from({ length: ROWS }, (_, row) => `${row},w${row}\n`);
const FILES = {
  "big.csv": `n,word\n${numbers.join("")}`,
  "notes.csv": "note\n-\n-\n-\n",
};

/** Starts a run that is long enough to interrupt, and waits until the page shows its progress. */
async function startRun(app: App): Promise<void> {
  await app.start(FILES);
  const step = {
    op: "set",
    tables: ["big"],
    columns: ["n"],
    formula: 'n + LEN(REGEXREPLACE(word, "[0-9]", ""))',
  };
  const data = { source: { steps: Array<object>(STEPS).fill(step) } };
  await app.page.request.put(`/api${new URL(app.page.url()).pathname}/script`, {
    data,
  });
  await app.script.getByRole("button", { name: "Run", exact: true }).click();
  await expectProgress(app.page);
}

async function expectProgress(page: Page): Promise<void> {
  await expect(page.getByRole("log").getByRole("status")).toContainText(
    new RegExp(`Step \\d+ of ${STEPS}`),
  );
}

async function expectResult(app: App): Promise<void> {
  await expect(app.script.getByText("Ran", { exact: true })).toBeVisible({
    timeout: 150_000,
  });
  await app.tab("big").click();
  await app.expectGrid(["n,word", `${STEPS},w0`]);
}

test("a run goes on through a reload, while another tab types in the grid", async ({
  app,
  page,
  context,
}) => {
  await startRun(app);
  await page.reload();
  await expectProgress(page);
  const other = new App(await context.newPage());
  await other.page.goto(page.url());
  await expectProgress(other.page);
  await other.tab("notes").click();
  await other.click("note", 0);
  await other.page.keyboard.type("one\ntwo\nthree\n");
  await other.expectGrid(["note", "one", "two", "three"]);
  await expect(app.button(/^Undo: Set note to “three”/)).toBeVisible();
  await other.page.close();
  await expectResult(app);
  await app.tab("notes").click();
  await app.expectGrid(["note", "one", "two", "three"]);
});

test("a cancelled run changes nothing, and one that loses its server can be run again", async ({
  app,
  page,
  server,
}) => {
  await startRun(app);
  await page.getByRole("log").getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByRole("alert").first()).toContainText("Cancelled");
  await app.expectGrid(["n,word", "0,w0"]);

  const run = app.script.getByRole("button", { name: "Run", exact: true });
  await run.click();
  await expectProgress(page);
  await server.stop();
  await expect(page.getByText("The connection to Reins is lost")).toBeVisible();
  await server.start();
  await run.click();
  await expectResult(app);
});
