// Follows docs/tutorial.md. With PICTURES=1 it also takes that page's pictures.
import { expect, test } from "./harness";

test("the tutorial works as written", async ({ app, page }) => {
  async function picture(name: string): Promise<void> {
    if (!process.env.PICTURES) return;
    await page.mouse.move(700, 20);
    await page.waitForTimeout(2000);
    await page.screenshot({ path: `../docs/images/${name}.png` });
  }

  await app.sample("Course surveys");
  await app.record();
  await app.columnMenu("Gender", "Delete column");
  await expect(app.header("Gender")).toHaveCount(0);
  await app.drag(await app.point("Name", -1), await app.point("StudentID", -1));
  await expect(page.getByText("2 edits")).toBeVisible();
  await picture("recording");
  await app.button("Stop and write the script").click();
  await app.answer("Yes");
  await app.run();

  await app.tab("autumn").click();
  await app.ask("Merge the tables on StudentID");
  await app.run();
  await app.ask(
    "Drop rows with too many missing values, then fill the rest with the mean, rounded to 1 decimal",
  );
  await expect(app.question).toBeVisible();
  await picture("question");
  await app.answer("30%");
  await app.sentences.first().getByRole("button", { name: "30%" }).click();
  await page.keyboard.type("40%\n");
  await expect(app.sentences.first()).toContainText("40%");
  await app.addStep("Sort by Name");
  await app.button("Versions").click();
  await expect(page.getByRole("main")).toContainText("cells changed");
  await picture("reins");
  await app.run();
  const file = await app.download();
  expect(file).toMatch(
    /^Name,StudentID,Algebra,Biology,History,Name_spring,Chemistry,Drawing,Economics\nAmara Okafor,0\d{4},/,
  );
  expect(file).not.toMatch(/,,|,\n/);

  await app.button("Script menu").click();
  await app.choose("Save to run again");
  await app.button("Save").click();
  await expect(page.getByText("Saved “Course surveys”")).toBeVisible();
  await page.goto("/scripts");
  await expect(page.getByRole("main")).toContainText("Gender");
  await picture("scripts");
  await app.pick(app.button("Run on files…"), {
    "autumn.csv":
      "StudentID,Name,Gender,Algebra,Biology,History\n00002,Zed,Male,1,2,3\n00001,Al,Male,,4,5\n",
    "spring.csv":
      "StudentID,Name,Gender,Chemistry,Drawing,Economics\n00001,Al,Male,5,5,5\n00002,Zed,Male,2,2,2\n",
  });
  await app.settled();
  expect((await app.download()).split("\n").slice(1)).toEqual([
    "Al,00001,1,4,5,Al,5,5,5",
    "Zed,00002,1,2,3,Zed,2,2,2",
    "",
  ]);
});
