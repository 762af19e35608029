import { expect, type Page, type Request } from "@playwright/test";

/** Requests that are soon answered, and whose answers can move the grid or change what a test reads at once. */
const BRIEF =
  /\/(reading|recording\/start|edits|view|rows|diff|formula|graph|forms)(\?|$)/;

/** The page's requests that are under way. */
export class Traffic {
  private readonly open = new Set<Request>();

  constructor(private readonly page: Page) {
    page.on("request", (request) => {
      if (request.isNavigationRequest()) this.open.clear();
      else if (BRIEF.test(request.url())) this.open.add(request);
    });
    page.on("requestfinished", (request) => this.open.delete(request));
    page.on("requestfailed", (request) => this.open.delete(request));
  }

  /** Waits until the brief ones are answered, and the page has drawn the answers. */
  async calm(): Promise<void> {
    const isCalm = async (): Promise<boolean> => {
      if (this.open.size) return false;
      await this.drawn();
      return !this.open.size;
    };
    await expect.poll(isCalm, { intervals: [20] }).toBe(true);
  }

  /** A reply reaches the page's components by a timer, and the screen a frame later. */
  async drawn(): Promise<void> {
    await this.page.evaluate(async () => {
      await new Promise((done) => setTimeout(done));
      await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
    });
  }
}

/** Holds back each request to the API by up to so many milliseconds, which brings races out. */
export async function delayRequests(page: Page, most: number): Promise<void> {
  await page.context().route(/\/api\/(?!.*\/events$)/, async (route) => {
    await new Promise((done) => setTimeout(done, Math.random() * most));
    await route.fallback();
  });
}

/** Holds back the requests to a route, until the function that it gives is called. */
export async function hold(page: Page, route: RegExp): Promise<() => void> {
  let release = (): void => undefined;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route(route, (held) => released.then(() => held.fallback()));
  return release;
}
