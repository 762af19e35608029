import { expect, test } from "./harness";

const CONTACTS = `name,email,phone,town
Paul Martin,martins@mail.example,555 0101,Ely
Paula Martin,martins@mail.example,555 0101,Ely
William Harris,wh@mail.example,555 0144,Wells
Bill Harris,wh@mail.example,,Wells
Ana Silva,ana@mail.example,555 0199,Bath
Omar Haddad,omar@mail.example,555 0123,York
`;

test("contacts are numbered, a doubtful pair is reviewed, and each person becomes one row", async ({
  app,
  page,
}) => {
  await app.start({ "contacts.csv": CONTACTS });
  await app.addStep(
    "Number the rows of contacts that are the same person or thing in person, weighing the columns name, email, phone and town.",
  );
  await app.button("Review…").click();
  const review = page.getByRole("dialog");
  await expect(review).toContainText("Paula Martin");
  await review.getByText("Different", { exact: true }).first().click();
  await app.button("Save 1 decision").click();
  await expect(app.button("Review…")).toBeHidden();
  await app.addStep(
    "Merge the rows of contacts with the same person, taking the longest value.",
  );
  await app.run();
  const merged = await app.download();
  expect(merged.trim().split("\n")).toHaveLength(6);
  expect(merged).toContain("William Harris,wh@mail.example,555 0144,Wells");
});

test("a statement is reconciled with the books, and the difference explained", async ({
  app,
  page,
}) => {
  await app.start({
    "bank.csv":
      "day,text,amount\n2024-03-04,CARD OAKWAY,-40.00\n2024-03-06,DEPOSIT,175.75\n2024-03-31,FEE,-5.00\n",
    "books.csv":
      "day,payee,amount\n2024-03-03,Oakway,-40.00\n2024-03-05,Stall,100.50\n2024-03-05,Raffle,75.25\n",
  });
  await app.addStep(
    "Reconcile bank with books on the amount amount within 0.0, and the date day within 3 days, comparing the words of text matching payee, letting several rows add up to one, as a new table reconciled.",
  );
  await app.run();
  await expect(page.getByRole("log")).toContainText("differ by -5.00");
  expect(await app.download()).toMatch(/FEE,-5.00,.*only in bank/);
});
