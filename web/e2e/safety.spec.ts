import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { App, expect, hold, test } from "./harness";

const PEOPLE = {
  "people.csv":
    "name,email\nAda,ada@example.org\nBo,bo@example.org\nCy,cy@example.org\n",
};

async function planPurge(app: App, column: string): Promise<void> {
  await app.page.getByTestId("project-menu").click();
  await app.choose("Purge a column");
  await app.page
    .getByRole("dialog")
    .getByLabel("Column", { exact: true })
    .fill(column);
  await app.button("Continue").click();
}

test("two tabs see each other's changes, and what is being typed follows its row", async ({
  app,
  page,
  context,
}) => {
  await app.start(PEOPLE);
  const other = new App(await context.newPage());
  await other.page.goto(page.url());
  await app.click("name", 1);
  await page.keyboard.type("Bob");
  await other.click(-1, 0, "right");
  await other.choose("Delete row");
  await expect(app.statusLine).toContainText("2 rows");
  await page.getByRole("textbox", { name: "Edit name" }).press("Enter");
  await app.expectGrid([
    "name,email",
    "Bob,bo@example.org",
    "Cy,cy@example.org",
  ]);

  await app.click("name", 0);
  await page.keyboard.type("Robert");
  await other.expectGrid(["name,email", "Bob,bo@example.org"]);
  await other.click(-1, 0, "right");
  await other.choose("Delete row");
  await expect(app.statusLine).toContainText("1 row");
  await page.getByRole("textbox", { name: "Edit name" }).press("Enter");
  await expect(page.getByRole("alert")).toContainText(
    "“Robert” was not stored",
  );
  await app.expectGrid(["name,email", "Cy,cy@example.org"]);
});

test("a recording survives a reload and a lost connection", async ({
  app,
  page,
  server,
}) => {
  await app.start(PEOPLE);
  await app.record();
  await app.columnMenu("email", "Delete column");
  await expect(page.getByText("1 edit")).toBeVisible();
  await page.reload();
  await expect(page.getByText("1 edit")).toBeVisible();
  await server.stop();
  await expect(page.getByText("The connection to Reins is lost")).toBeVisible();
  await server.start();
  await expect(page.getByText("The connection to Reins is lost")).toBeHidden();
  await app.button("Stop and write the script").click();
  await expect(page.getByRole("main")).toContainText("1 column removed");

  await server.restart();
  await page.reload();
  await app.run();
  expect(await app.download()).toBe("name\nAda\nBo\nCy\n");
});

test("a project waits in the bin until it is emptied", async ({
  app,
  page,
}) => {
  await app.start(PEOPLE);
  await page.getByTestId("project-menu").click();
  await app.choose("Move to the bin");
  await page.getByRole("link", { name: "Bin" }).click();
  const row = page.getByRole("listitem");
  await expect(row).toContainText(/\d (bytes|kB)/);
  await row.getByRole("button", { name: "Restore" }).click();
  await page.getByRole("link", { name: "Projects" }).click();
  await app.button("Move people to the bin").click();
  await page.getByRole("link", { name: "Bin" }).click();
  await app.button("Empty the bin").click();
  await app.button("Erase").click();
  await expect(page.getByText("The bin is empty")).toBeVisible();
  expect(await (await page.request.get("/api/projects")).json()).toEqual([]);
});

test("a purged column is gone from earlier versions", async ({ app, page }) => {
  await app.start(PEOPLE);
  await app.type("name", 0, "Ida");
  await app.addStep("Add a column user to people, computed as LEFT(email, 3)");
  await app.run();
  await planPurge(app, "email");
  await expect(page.getByRole("checkbox", { name: "user" })).toBeChecked();
  await expect(page.getByRole("dialog")).toContainText(
    "people.csv is written again without it",
  );
  await expect(app.button("Purge")).toBeDisabled();
  await page.getByLabel("cannot be undone").check();
  await app.button("Purge").click();
  await app.expectGrid(["name", "Ida"]);
  await app.button(/^Undo: Add/).click();
  await app.button(/^Undo: Set/).click();
  await app.expectGrid(["name", "Ada"]);
});

test("a file that a purge erases whole can be downloaded first", async ({
  app,
  page,
}) => {
  const json =
    '{"about":"Members","rows":[{"name":"Ada","email":"a@b.example"}]}';
  await app.start({ "people.json": json });
  await planPurge(app, "email");
  await expect(page.getByRole("dialog")).toContainText(
    "people.json is erased whole",
  );
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    app.button("Download it first").click(),
  ]);
  expect(await readFile(await file.path(), "utf8")).toBe(json);
});

test("an archive says what it holds, and opens as the same project", async ({
  app,
  page,
}) => {
  await app.start(PEOPLE);
  await app.type("name", 0, "Ida");
  await page.getByTestId("project-menu").click();
  await app.choose("Export as an archive");
  await expect(page.getByRole("dialog")).toContainText("people.csv");
  const [archive] = await Promise.all([
    page.waitForEvent("download"),
    app.button("Export").click(),
  ]);
  await page.goto("/");
  await app.pick(app.button("Open an archive"), {
    [archive.suggestedFilename()]: await readFile(await archive.path()),
  });
  await app.expectGrid(["name,email", "Ida,ada@example.org"]);
});

test("a saved script runs on next month's file", async ({ app, page }) => {
  await app.start(PEOPLE);
  await app.ask("remove the email column");
  await app.button("Script menu").click();
  await app.choose("Save to run again");
  await page.getByRole("textbox", { name: "Name" }).fill("No addresses");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Saved “No addresses”")).toBeVisible();
  await page.goto("/scripts");
  await app.pick(app.button("Run on files…"), {
    "people-june.csv": "email,name\ndi@example.org,Di\n",
  });
  await app.expectGrid(["name", "Di"]);
});

test("a table is renamed, and undo gives its name back", async ({
  app,
  page,
}) => {
  await app.start(PEOPLE);
  await app.tab("people").dblclick();
  await page.getByRole("textbox", { name: "Name" }).fill("our members");
  await page.keyboard.press("Enter");
  await expect(app.tab("people")).toBeHidden();
  await expect(app.tab("our members")).toBeVisible();
  await app.expectGrid(["name,email", "Ada,ada@example.org"]);
  await app.button(/^Undo/).click();
  await expect(app.tab("people")).toBeVisible();
});

test("leaving the page with a typed cell still on its way asks first", async ({
  app,
  page,
}) => {
  await app.start(PEOPLE);
  await app.click("name", 0);
  await hold(page, /\/edits$/);
  await page.keyboard.type("Ida\n");
  await app.expectGrid(["name,email", "Ida,ada@example.org"]);
  const asked = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  expect((await asked).type()).toBe("beforeunload");
  await (await asked).accept();
});

test("a formula completes the name of a function", async ({ app, page }) => {
  await app.start(PEOPLE);
  await app.click("name", 0);
  await page.keyboard.type("=upp");
  await expect(page.getByRole("option", { name: /^UPPER/ })).toBeVisible();
  await page.keyboard.press("Tab");
  await page.keyboard.type("name)\n");
  await expect(app.sentences).toContainText(["UPPER(name)"]);
});

test("a version whose cells are lost says so, and is computed again", async ({
  app,
  page,
  server,
}) => {
  await app.start({ "pets.csv": "name,age\nRex,9\nTib,3\n" });
  await app.addStep("Sort pets by age.");
  await app.run();
  await server.stop();
  const id = page.url().split("/").at(-1) ?? "";
  const cells = join(server.folder, "projects", id, "cells");
  for (const file of await readdir(cells)) await rm(join(cells, file));
  await server.start();
  await page.reload();
  await expect(page.getByRole("main")).toContainText(
    "The stored cells of pets_v2 are damaged.",
  );
  await app.button("Compute it again").click();
  await app.expectGrid(["name,age", "Tib,3", "Rex,9"]);
});

test("a double click on Save stores one script", async ({ app, page }) => {
  await app.start(PEOPLE);
  await app.ask("remove the email column");
  await app.button("Script menu").click();
  await app.choose("Save to run again");
  let sent = 0;
  page.on("request", (request) => {
    if (request.url().endsWith("/script/save")) sent++;
  });
  const release = await hold(page, /\/script\/save$/);
  await app.button("Save").dblclick();
  release();
  await expect(page.getByText("Saved “people”").first()).toBeVisible();
  expect(sent).toBe(1);
  expect(await (await page.request.get("/api/scripts")).json()).toHaveLength(1);
});
