// The usage scenario of the Dango paper (section 5), from upload to download.
import { expect, test } from "./harness";

const lines = (...rows: string[]): string =>
  rows.map((row) => `${row}\n`).join("");

const stories = [
  {
    name: "two course surveys",
    files: {
      "survey1.csv": lines(
        "StudentID,Name,Gender,Math,Physics",
        "0042,Noor,F,4,5",
        "0007,Ben,M,2,3",
        "0310,Wen,F,,",
        "0108,Amara,F,,",
        "0015,Jonas,M,3,1",
      ),
      "survey2.csv": lines(
        "StudentID,Name,Gender,Art,Music",
        "0007,Ben,M,5,2",
        "0015,Jonas,M,1,6",
        "0042,Noor,F,3,4",
        "0108,Amara,F,3,",
        "0310,Wen,F,,",
      ),
    },
    tables: ["survey1", "survey2"],
    columns: { key: "StudentID", name: "Name", dropped: "Gender" },
    second: ["Name,StudentID,Art,Music", "Ben,0007,5,2"],
    merge: "Merge the tables into a single table by matching the StudentID",
    clean:
      "Please eliminate rows if containing an excessive amount of missing values. Then populate the remaining missing fields with column mean values.",
    sort: "Sort the table alphabetically by the values in the column Name.",
    // Amara lacks 3 of 7 cells, so she stays only once 30% has become 50%. Wen lacks 4.
    result: lines(
      "Name,StudentID,Art,Music,Name_survey1,Math,Physics",
      "Amara,0108,3,4,Amara,3,3",
      "Ben,0007,5,2,Ben,2,3",
      "Jonas,0015,1,6,Jonas,3,1",
      "Noor,0042,3,4,Noor,4,5",
    ),
  },
  {
    name: "two clinic visits, in other words",
    files: {
      "march.csv": lines(
        "Patient No,Surname,Phone,Pulse,Weight",
        "001,Young,555-0101,60,70",
        "002,Diaz,555-0102,,",
        "003,Ito,555-0103,,",
        "004,Abel,555-0104,70,90",
      ),
      "april.csv": lines(
        "Patient No,Surname,Phone,Sleep,Walks",
        "004,Abel,555-0104,6,2",
        "003,Ito,555-0103,,9",
        "002,Diaz,555-0102,,",
        "001,Young,555-0101,8,4",
      ),
    },
    tables: ["march", "april"],
    columns: { key: "Patient No", name: "Surname", dropped: "Phone" },
    second: ["Surname,Patient No,Sleep,Walks", "Abel,004,6,2"],
    merge: "join march with april on patient no",
    clean:
      "drop the rows that have too many blanks and fill the other gaps with the column average",
    sort: "order by surname",
    result: lines(
      "Surname,Patient No,Pulse,Weight,Surname_april,Sleep,Walks",
      "Abel,004,70,90,Abel,6,2",
      "Ito,003,65,80,Ito,7,9",
      "Young,001,60,70,Young,8,4",
    ),
  },
] as const;

for (const {
  name,
  files,
  tables,
  columns,
  second,
  merge,
  clean,
  sort,
  result,
} of stories) {
  test(`${name}: record, ask, correct, run, download, restart`, async ({
    app,
    page,
    server,
  }) => {
    await app.start(files);
    await app.tab(tables[0]).click();

    await app.record();
    await app.columnMenu(columns.dropped, "Delete column");
    await expect(app.header(columns.dropped)).toHaveCount(0);
    await app.drag(
      await app.point(columns.name, -1),
      await app.point(columns.key, -1),
    );
    await expect(page.getByText("2 edits")).toBeVisible();
    await app.button("Stop and write the script").click();
    await expect(app.question).toContainText(tables[1]);
    await expect(
      app.question.getByRole("button", { name: "Other" }),
    ).toBeVisible();
    await app.answer(/Yes|both/i);
    await expect(app.sentences.first()).toContainText(columns.dropped);
    await app.run();

    await app.button("Versions").click();
    const graph = page.getByTestId("graph");
    await expect(graph).toContainText(columns.dropped);
    await graph.getByRole("button", { name: `${tables[1]}_v1` }).click();
    await expect(app.header(columns.dropped)).toBeAttached();
    await graph.getByRole("button", { name: `${tables[1]}_v2` }).click();
    await app.expectGrid([...second]);

    await app.ask(merge);
    await app.run();
    await app.ask(clean);
    // A reading of which the parser is less than sure is confirmed first.
    if ((await app.question.innerText()).includes("not sure"))
      await app.answer("Remove the rows");
    await app.answer("30%");
    await app.button("Edit step 1").click();
    const sentence = page.getByRole("textbox", { name: "Step 1" });
    await sentence.fill((await sentence.inputValue()).replace("30%", "50%"));
    await sentence.press("Enter");
    await expect(app.sentences.first()).toContainText("50%");
    await app.addStep(sort);
    await expect(app.sentences).toHaveCount(3);
    await app.run();
    expect(await app.download()).toBe(result);

    const table = await page.getByRole("tab", { selected: true }).innerText();
    const messages = await page.getByTestId("message").allInnerTexts();
    const versions = await graph
      .locator("button[aria-current]")
      .allInnerTexts();
    await server.restart();
    await page.goto("/");
    await page.getByRole("link", { name: tables[0] }).click();
    await app.tab(table).click();
    expect(await app.download()).toBe(result);
    await expect
      .poll(() => page.getByTestId("message").allInnerTexts())
      .toEqual(messages);
    await expect
      .poll(() => graph.locator("button[aria-current]").allInnerTexts())
      .toEqual(versions);
    await expect(app.script).toContainText("3 steps");
  });
}
