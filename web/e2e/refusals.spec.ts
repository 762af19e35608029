import { expect, test } from "./harness";

const PICTURE = Buffer.from(
  "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c4890000000a49444154789c63000100000500010d0a2db40000000049454e44ae426082",
  "hex",
);
const SALES = "item,price\npen,2\nink,1\n";

test("an empty file and a picture are refused, and leave no project", async ({
  app,
  page,
}) => {
  await app.pick(app.button("Choose files"), { "nothing.csv": "" });
  await expect(page.getByRole("alert")).toContainText(/nothing\.csv.*empty/);
  await app.pick(app.button("Choose files"), { "holiday.png": PICTURE });
  await expect(page.getByRole("alert")).toContainText(
    /holiday\.png.*(picture|image).*CSV/,
  );
  expect(await (await page.request.get("/api/projects")).json()).toEqual([]);
});

test("a bad file among good ones adds nothing to a project", async ({
  app,
  page,
}) => {
  await app.start({ "sales.csv": SALES });
  await app.button("Add a table").click();
  await app.pick(page.getByRole("menuitem", { name: "Upload files" }), {
    "good.csv": "a\n1\n",
    "holiday.png": PICTURE,
  });
  await expect(page.getByRole("alert")).toContainText("holiday.png");
  await expect(page.getByRole("tab")).toHaveText(["sales"]);
});

test("an unknown column and a request that is not understood say what to do", async ({
  app,
  page,
}) => {
  await app.start({ "sales.csv": SALES });
  await app.ask("remove the column warehouse");
  await expect(app.lastMessage).toContainText("warehouse");
  await expect(app.lastMessage).toContainText(/item|price/);
  await app.ask("make it sing a sea shanty");
  await expect(app.lastMessage).toContainText(/shanty|understand/);
  await expect(app.script).toContainText("No steps yet");

  await app.addStep("Sort sales by prise.");
  await expect(app.script).toContainText("price");
  await app.button("Discard").click();
  await expect(app.script).toContainText("No steps yet");
  expect(await app.download()).toBe(SALES);
  await expect(page.getByTestId("status-line")).toContainText("sales_v1");
});

test("markup in names, cells and requests stays text", async ({
  app,
  page,
}) => {
  const markup = "<img src=x onerror=alert(1)>";
  await app.start({ "a.csv": `${markup},n\n<script>alert(2)</script>,1\n` });
  await app.expectGrid([`${markup},n`, "<script>alert(2)</script>,1"]);
  await app.ask(markup);
  await expect(page.getByTestId("message").first()).toHaveText(markup);
  await expect(page.locator("img[src=x]")).toHaveCount(0);
});

test("a list that cannot be loaded says so, until it can", async ({
  app,
  page,
}) => {
  async function expectTold(
    route: RegExp,
    open: () => Promise<unknown>,
  ): Promise<void> {
    const json = { code: "fault", message: "The disk is gone.", problems: [] };
    await page.route(route, (asked) => asked.fulfill({ status: 500, json }));
    await open();
    await expect(page.getByRole("alert")).toContainText("The disk is gone.");
    await page.unroute(route);
    await app.button("Try again").click();
    await expect(page.getByRole("alert")).toHaveCount(0);
  }

  await app.start({ "sales.csv": SALES });
  await expectTold(/\/history$/, () => app.button("History").click());
  await expect(page.getByRole("list", { name: "History" })).toContainText(
    "sales.csv",
  );
  await expectTold(/\/api\/scripts$/, () => page.goto("/scripts"));
  await expect(page.getByText("No saved scripts yet")).toBeVisible();
  await expectTold(/\/api\/projects$/, () => page.goto("/bin"));
  await expect(page.getByText("The bin is empty")).toBeVisible();
});

test("a refusal is in sight above waiting steps, and offers the nearest form", async ({
  app,
  page,
}) => {
  await page.setViewportSize({ width: 1024, height: 700 });
  await app.start({ "sales.csv": SALES });
  for (const limit of [5, 6, 7, 8, 9])
    await app.addStep(`Keep the rows of sales where price is below ${limit}.`);
  await app.ask("pad the warehouse codes");
  await expect(app.lastMessage).toContainText("warehouse");
  await expect(app.lastMessage).toBeInViewport({ ratio: 1 });
  await app.button("Pad to a width…").click();
  await expect(page.getByRole("dialog")).toContainText("Pad to a width");
});
