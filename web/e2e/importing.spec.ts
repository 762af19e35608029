import type { Locator } from "@playwright/test";
import { expect, test } from "./harness";

const CODE = `import pandas as pd

t = pd.read_csv("t.csv")
t["Amount"] = pd.to_numeric(t["Amount"], errors="coerce")
t["Price"] = t["Amount"] / t["Quantity"]
t["Normalized"] = t["Amount"] / t["Amount"].max()
t["Date"] = pd.to_datetime(t["Date"], format="%d/%m/%Y")
t["Size"] = pd.cut(t["Amount"], [0, 0.5, 1], labels=["low", "high"])
t.to_csv("out.csv", index=False)
`;

test("a pasted pandas script is checked, mended at its lines, and exported again", async ({
  app,
  page,
}) => {
  const dialog = page.getByRole("dialog", { name: "Checks" });
  const check = (words: string): Locator =>
    dialog
      .getByRole("list", { name: "Checks" })
      .getByRole("listitem")
      .filter({ hasText: words });
  async function repair(words: string, name: string): Promise<void> {
    await check(words).getByRole("button", { name: "Repair" }).click();
    await app.lastMessage
      .getByRole("article", { name })
      .getByRole("button", { name: "Use" })
      .click();
    await expect(app.lastMessage).toContainText(
      "The script has the repair now.",
    );
  }

  await app.start({
    "t.csv":
      "Date,Amount,Quantity\n25/01/2024,100,4\n13/02/2024,~50,5\n30/03/2024,20,2\n",
  });
  await app.ask(CODE);
  await expect(app.sentences).toHaveCount(5);
  await expect(app.script).toContainText("line 4");

  await app.button("Open the checks").click();
  const words = dialog.getByRole("textbox", { name: "New check" });
  await words.fill(
    "Price can't be blank. Date must be written as DD-MM-YYYY. Every row needs a Size.",
  );
  await words.press("Enter");
  await expect(check("Price must never be blank")).toContainText(
    "Inherited from step 1",
  );
  await repair(
    "Price must never be blank",
    "Strip the signs and units around the numbers",
  );

  await app.button("Open the checks").click();
  await check("must be written as")
    .getByRole("button", { name: "Edit the check" })
    .click();
  const box = dialog.getByRole("textbox", { name: "Check", exact: true });
  await box.fill('In t, Date must be written as "YYYY-MM-DD".');
  await box.press("Enter");
  await expect(check("YYYY-MM-DD")).toContainText("It holds for 3 rows.");
  await repair("Size must never be blank", "Band Normalized, not Amount");
  await app.run();
  expect(await app.download()).toContain("2024-02-13,50,5,10,0.5,low");

  await app.command("Export as code");
  await expect(page.getByLabel("Code", { exact: true })).toContainText(
    "Band Normalized of t as Size",
  );
});
