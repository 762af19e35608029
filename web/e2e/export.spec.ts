import { readFile } from "node:fs/promises";
import { expect, test } from "./harness";

test("exports code, and a report that keeps markup as text", async ({
  app,
  page,
}) => {
  await app.start({ "pets.csv": "name,age\n<script>,3\nRex,9\n" });
  await app.addStep('Keep the rows of pets where name is "<script>"');
  await app.run();

  await app.command("Export as code");
  await expect(page.getByLabel("Code", { exact: true })).toContainText(
    "import pandas as pd",
  );
  await page.getByText("DuckDB SQL").click();
  await expect(page.getByLabel("Code", { exact: true })).toContainText(
    "-- 1. Keep the rows of pets",
  );
  await page.keyboard.press("Escape");

  await app.command("Make a report");
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText('name is "<script>"');
  const download = page.waitForEvent("download");
  await dialog.getByRole("button", { name: "Download" }).click();
  const report = await readFile(await (await download).path(), "utf8");
  expect(report).toContain("&lt;script&gt;");
  expect(report).toContain("removes 1 of 2 rows");
  expect(report).not.toContain("Rex");
});
