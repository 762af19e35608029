import { expect, test } from "./harness";

const people = {
  "people.csv":
    "name,email,site\nAda King,ada@north.example,\nBo Lind,bo@south.example,\nCy Moss,unknown,\nDi Park,di@east.example,\n",
};

test("deleted rows become a filter, and “just these” stays a choice", async ({
  app,
}) => {
  await app.start({
    "jobs.csv":
      "job,state\nJ1,open\nJ2,closed\nJ3,open\nJ4,closed\nJ5,open\nJ6,closed\n",
  });
  await app.record();
  await app.click(-1, 3, "right");
  await app.choose(/^Delete.* row/);
  await app.expectGrid([
    "job,state",
    "J1,open",
    "J2,closed",
    "J3,open",
    "J5,open",
  ]);
  await app.click(-1, 1, "right");
  await app.choose(/^Delete.* row/);
  await app.expectGrid(["job,state", "J1,open", "J3,open"]);
  await app.button("Stop and write the script").click();

  await expect(app.question).toContainText("Just these rows");
  await app.answer(/state is "closed"/);
  await app.run();
  expect(await app.download()).toBe("job,state\nJ1,open\nJ3,open\nJ5,open\n");
});

test("one example greys in the rest, and a key accepts it", async ({
  app,
  page,
}) => {
  await app.start(people);
  await app.type("site", 0, "north.example");

  const suggestion = page.getByRole("region", { name: "Suggestion" });
  await expect(suggestion).toContainText("the part of email after “@”");
  await expect(suggestion.getByText('TEXTAFTER(email, "@")')).toBeHidden();
  await expect(suggestion).toContainText("Row 3 is the least certain");
  await expect(app.cell(2, 1)).toHaveText("south.example (suggested)");
  await expect(app.cell(2, 2)).toContainText("does not fit");
  await app.expectAccessible();

  await page.keyboard.press("ControlOrMeta+e");
  await expect(app.script.getByText("Ran", { exact: true })).toBeVisible();
  await expect(suggestion).toBeHidden();
  expect(await app.download()).toBe(
    "name,email,site\nAda King,ada@north.example,north.example\nBo Lind,bo@south.example,south.example\nCy Moss,unknown,\nDi Park,di@east.example,east.example\n",
  );
  await app.button(/^Undo/).click();
  await app.type("site", 1, "south.example");
  await expect(suggestion).toBeVisible();
});

test("a column with no example says what to do", async ({ app, page }) => {
  await app.start(people);
  await app.columnMenu("site", "Fill from examples");
  const suggestion = page.getByRole("region", { name: "Suggestion" });
  await expect(suggestion).toContainText(
    "Type what one or two of its cells should hold",
  );
  await app.button("Dismiss").click();
  await expect(suggestion).toBeHidden();
});

test("the first rows of a result give a script for all of them", async ({
  app,
  page,
}) => {
  await app.start({
    "sales.csv": "shop,Jan,Feb\nNorth,4,7\nSouth,5,9\nEast,6,8\n",
  });
  await app.button("Table menu").click();
  await app.choose(/^Paste what it should look like/);
  const result = page.getByRole("textbox", { name: "Result" });

  await result.fill("shop\tcolour\nNorth\tteal\nSouth\tochre\nEast\tplum\n");
  await app.button("Find the steps").click();
  await expect(page.getByRole("dialog")).toContainText(
    "No steps within the search's limits",
  );

  await result.fill(
    "shop\tmonth\tsold\nNorth\tJan\t4\nNorth\tFeb\t7\nSouth\tJan\t5\n",
  );
  await app.button("Find the steps").click();
  await app.answer(/^Keep them/);
  await app.run();
  expect(await app.download()).toBe(
    "shop,month,sold\nNorth,Jan,4\nNorth,Feb,7\nSouth,Jan,5\nSouth,Feb,9\nEast,Jan,6\nEast,Feb,8\n",
  );
});
