import { test as base, expect } from "@playwright/test";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { App } from "./app";
import { Server } from "./server";
import { delayRequests, hold } from "./traffic";

interface Fixtures {
  /** Variables for the server: `test.use({ environment: { … } })`. */
  environment: Record<string, string>;
  server: Server;
  app: App;
}

export const test = base.extend<Fixtures>({
  environment: [{}, { option: true }],
  server: async ({ environment }, use) => {
    const folder = await mkdtemp(join(tmpdir(), "reins-"));
    const server = new Server(folder, environment);
    await server.start();
    await use(server);
    await server.stop();
    await rm(folder, { recursive: true, force: true });
  },
  baseURL: ({ server }, use) => use(server.url),
  // Every test also fails on an uncaught error, and on anything that the security policy blocks.
  app: async ({ page, server }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on(
      "console",
      (message) =>
        /Content Security Policy/.test(message.text()) &&
        faults.push(message.text()),
    );
    if (process.env.REINS_DELAY)
      await delayRequests(page, Number(process.env.REINS_DELAY));
    const app = new App(page);
    await page.goto(server.link);
    await use(app);
    expect(faults).toEqual([]);
  },
});

export { App, expect, hold };
