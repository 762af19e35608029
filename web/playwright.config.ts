import { defineConfig } from "@playwright/test";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome.exe"];

/** REINS_CHROMIUM, else one on PATH, else the one that `npx playwright install chromium` fetches. */
function chromium(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const places = NAMES.flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  return (
    process.env.REINS_CHROMIUM ?? places.find((place) => existsSync(place))
  );
}

export default defineConfig({
  testDir: "e2e",
  workers: 1,
  // These only end a test that hangs, so they are far above what a slow machine needs.
  timeout: 600_000,
  expect: { timeout: 60_000 },
  forbidOnly: Boolean(process.env.CI),
  // A test that passes only then is listed as flaky, and is still a fault to find.
  retries: process.env.CI ? 1 : 0,
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 60_000,
    screenshot: "only-on-failure",
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: {
      executablePath: chromium(),
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
});
