import { expect, test } from "./harness";

const csv = (...lines: string[]): string => `${lines.join("\n")}\n`;

test("a layout is tidied from its preview, and then gets no offer", async ({
  app,
  page,
}) => {
  await app.start({
    "sales.csv": csv(
      "region,item,2022,2023,2024",
      "North,Tea,14,18,11",
      ",Jam,9,12,16",
      "South,Tea,7,10,13",
      ",Jam,12,15,19",
    ),
  });
  await app.button(/^Suggestions/).click();
  const offer = page.getByRole("group", {
    name: "Repeat region down the rows, then turn the columns from 2022 to 2024 into rows",
  });
  await expect(offer.getByRole("columnheader")).toHaveText([
    "region",
    "item",
    "year",
    "value",
  ]);
  await expect(offer.getByRole("row").last()).toHaveText("NorthJam20229");
  await app.expectAccessible();
  await offer.getByRole("button", { name: "Reshape" }).click();
  await expect(app.sentences).toHaveText([/^Fill/, /^Turn/]);
  await app.run();
  expect(await app.download()).toContain("South,Jam,2024,19\n");
  await expect(page.getByText("Nothing to suggest")).toBeVisible();
});

test("a crosstab with percentages comes from the menus", async ({
  app,
  page,
}) => {
  await app.start({
    "poll.csv": csv("id,sex,fan", "1,F,Yes", "2,F,No", "3,M,Yes", "4,F,Yes"),
  });
  await app.columnMenu("sex", "Count", "Crosstab");
  await page
    .getByRole("combobox", { name: "A column for each" })
    .selectOption("fan");
  await page
    .getByRole("combobox", { name: "Show", exact: true })
    .selectOption({ label: "Showing percentages of each row" });
  await app.button("Preview").click();
  await app.expectGrid([
    "sex,No,Yes,Total,Base",
    "F,33.3,66.7,100.0,3",
    "M,0.0,100.0,100.0,1",
    "Total,25.0,75.0,100.0,4",
  ]);
});
