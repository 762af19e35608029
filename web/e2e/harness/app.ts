import { AxeBuilder } from "@axe-core/playwright";
import { expect, test, type Locator, type Page } from "@playwright/test";
import { readFile, writeFile } from "node:fs/promises";
import { Traffic } from "./traffic";

/** File names with their contents. */
export type Files = Record<string, string | Buffer>;

/** What a person does in Reins, in their words. */
export class App {
  readonly script: Locator;
  readonly sentences: Locator;
  readonly question: Locator;
  readonly lastMessage: Locator;
  readonly statusLine: Locator;
  private readonly traffic: Traffic;

  constructor(readonly page: Page) {
    this.traffic = new Traffic(page);
    this.script = page.getByRole("region", { name: "Script", exact: true });
    this.sentences = this.script.getByTestId("sentence");
    this.question = page.getByRole("group", { name: "Question" });
    this.lastMessage = page.getByTestId("message").last();
    this.statusLine = page.getByTestId("status-line");
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  tab(table: string): Locator {
    return this.page
      .getByRole("tab")
      .filter({ has: this.page.getByText(table, { exact: true }) });
  }

  /** Clicks something that opens the file picker, and picks. */
  async pick(opener: Locator, files: Files): Promise<void> {
    const [picker] = await Promise.all([
      this.page.waitForEvent("filechooser"),
      opener.click(),
    ]);
    await picker.setFiles(
      Object.entries(files).map(([name, content]) => ({
        name,
        mimeType: "application/octet-stream",
        buffer: Buffer.from(content),
      })),
    );
  }

  /** Drags files from the disk into the middle of the window, as the system does. */
  async drop(files: Files): Promise<void> {
    const paths = Object.keys(files).map((name) =>
      test.info().outputPath(name),
    );
    await Promise.all(
      Object.values(files).map((content, index) =>
        writeFile(paths[index] ?? "", content),
      ),
    );
    await expect(this.page.getByRole("heading", { level: 1 })).toBeAttached();
    const browser = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: paths, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const)
      await browser.send("Input.dispatchDragEvent", {
        type,
        x: 500,
        y: 400,
        data,
      });
    await this.settled();
  }

  /** Starts a project from the first page. */
  async start(files: Files): Promise<void> {
    await this.pick(this.button("Choose files"), files);
    await this.settled();
  }

  async sample(title: string): Promise<void> {
    await this.page.getByRole("button", { name: title }).click();
    await this.settled();
  }

  /** Waits until the grid shows its rows, and no banner is about to move it. */
  async settled(): Promise<void> {
    await expect(this.page.getByTestId("grid")).toHaveAttribute(
      "aria-busy",
      "false",
    );
    await expect(
      this.page.getByTestId("grid").locator("th").first(),
    ).toBeAttached();
    await this.traffic.calm();
  }

  /** Does something, and waits for the server's answer to it. */
  private async answered(
    route: RegExp,
    action: () => Promise<void>,
  ): Promise<void> {
    await Promise.all([this.page.waitForResponse(route), action()]);
    await expect(this.page.getByRole("log").getByRole("status")).toHaveCount(0);
    await this.traffic.drawn();
  }

  async record(): Promise<void> {
    await this.button("Record").click();
    await expect(this.button("Stop and write the script")).toBeVisible();
  }

  async ask(request: string): Promise<void> {
    await this.page.getByRole("textbox", { name: "Request" }).fill(request);
    await this.answered(/\/(chat|recording\/stop)$/, () =>
      this.button("Send").click(),
    );
  }

  async answer(choice: string | RegExp): Promise<void> {
    await this.answered(/\/chat\/answer$/, () =>
      this.question.getByRole("button", { name: choice }).first().click(),
    );
  }

  async addStep(sentence: string): Promise<void> {
    await this.button("Add a step").click();
    const box = this.page.getByRole("textbox", { name: "New step" });
    await box.fill(sentence);
    await box.press("Enter");
    await expect(box).toBeHidden();
  }

  async run(): Promise<void> {
    await this.script.getByRole("button", { name: "Run", exact: true }).click();
    await expect(this.script.getByText("Ran", { exact: true })).toBeVisible();
    await this.settled();
  }

  /** Follows the items of an open menu. */
  async choose(...items: (string | RegExp)[]): Promise<void> {
    for (const name of items)
      await this.page.getByRole("menuitem", { name }).last().click();
  }

  /** The shown table, as the text of its CSV file. */
  async download(): Promise<string> {
    await this.button("Download").click();
    const [file] = await Promise.all([
      this.page.waitForEvent("download"),
      this.choose(/^CSV/),
    ]);
    return (await readFile(await file.path(), "utf8"))
      .replace(/^\ufeff/, "")
      .replaceAll("\r\n", "\n");
  }

  header(name: string): Locator {
    return this.page
      .getByTestId("grid")
      .locator(`th:text-is(${JSON.stringify(name)})`);
  }

  /** A cell of the grid's hidden table, for reading. Both count from 0. */
  cell(column: number, row: number): Locator {
    return this.page.getByTestId(`glide-cell-${column + 1}-${row}`);
  }

  /** The names and rows that the grid draws, each as a line with commas. */
  async expectGrid(lines: string[]): Promise<void> {
    const read = (): Promise<string[]> =>
      this.page
        .getByTestId("grid")
        .locator("tr")
        .evaluateAll((rows) =>
          rows.map((row) =>
            [...row.children].map((cell) => cell.textContent).join(","),
          ),
        );
    // After the last row comes the one that adds a row.
    await expect
      .poll(async () => (await read()).slice(0, lines.length))
      .toEqual(lines);
  }

  /** The middle of a cell on screen. Row -1 is the header, and column -1 the row's number. */
  async point(
    column: number | string,
    row: number,
  ): Promise<{ x: number; y: number }> {
    await this.settled();
    if (typeof column === "string")
      await expect(this.header(column)).toBeAttached();
    return this.page.getByTestId("grid").evaluate(
      (grid, [column, row]) => {
        const { header, marker, columns } = JSON.parse(
          (grid as HTMLElement).dataset.geometry ?? "",
        ) as { header: number; marker: number; columns: [string, number][] };
        const index =
          typeof column === "string"
            ? columns.findIndex(([name]) => name === column)
            : column;
        const before = columns
          .slice(0, Math.max(0, index))
          .reduce((sum, [, width]) => sum + width, marker);
        const { x, y } = grid.getBoundingClientRect();
        return {
          x:
            x +
            (index < 0 ? marker / 2 : before + (columns[index]?.[1] ?? 0) / 2),
          y: y + (row < 0 ? 16 : header + 28 * row + 14),
        };
      },
      [column, row] as const,
    );
  }

  /** Clicks a cell of a grid that has not been scrolled. */
  async click(
    column: number | string,
    row: number,
    button: "left" | "right" = "left",
  ): Promise<void> {
    const { x, y } = await this.point(column, row);
    await this.page.mouse.move(x, y);
    await this.page.mouse.click(x, y, { button });
    if (button === "left")
      await this.page.waitForFunction(() =>
        document.activeElement?.closest("canvas"),
      );
    // The grid takes the focus again in the next frame, from an editor that opened sooner.
    await this.traffic.drawn();
  }

  async type(
    column: number | string,
    row: number,
    text: string,
  ): Promise<void> {
    await this.click(column, row);
    await this.page.keyboard.type(text);
    await this.answered(/\/edits$/, () => this.page.keyboard.press("Enter"));
  }

  async columnMenu(
    column: string,
    ...items: (string | RegExp)[]
  ): Promise<void> {
    await this.click(column, -1, "right");
    await this.choose(...items);
  }

  async drag(
    from: { x: number; y: number },
    to: { x: number; y: number },
  ): Promise<void> {
    await this.page.mouse.move(from.x, from.y);
    await this.page.mouse.down();
    await this.page.mouse.move(to.x, to.y, { steps: 8 });
    await this.page.mouse.up();
  }

  /** Runs an entry of the command palette. */
  async command(title: string): Promise<void> {
    await this.button("Commands").click();
    await this.page.getByRole("combobox", { name: "Commands" }).fill(title);
    await this.page.getByRole("option", { name: title }).first().click();
  }

  async expectAccessible(): Promise<void> {
    await this.traffic.calm();
    // Colours in the middle of a transition would be judged for their contrast.
    await this.page.addStyleTag({
      content: "* { transition: none !important }",
    });
    const { violations } = await new AxeBuilder({ page: this.page }).analyze();
    const serious = violations.filter(
      ({ impact }) => impact === "serious" || impact === "critical",
    );
    expect(
      serious.flatMap(({ id, nodes }) =>
        nodes.map(
          ({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`,
        ),
      ),
    ).toEqual([]);
  }
}
