import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { test as base, expect } from "./harness";

const KEY = "sk-a-test-key";
/** The built-in reader has a reading of this, and is not certain of it. */
const UNSURE = "cheapest at the top";
const VAGUE = "make it nice for the harvest festival";

interface Endpoint {
  origin: string;
  /** Once these are used up, a request gets no answer. */
  replies: object[];
  requests: { key?: string; body: string }[];
}

const test = base.extend<{ endpoint: Endpoint }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the names in this pattern.
  endpoint: async ({}, use) => {
    const endpoint: Endpoint = { origin: "", replies: [], requests: [] };
    const server = createServer(async (request, response) => {
      endpoint.requests.push({
        key: request.headers.authorization,
        body: await text(request),
      });
      if (request.url === "/v1/models")
        return response.end(JSON.stringify({ data: [{ id: "large" }] }));
      if (request.url !== "/v1/chat/completions")
        return response.writeHead(404).end();
      const content = JSON.stringify(endpoint.replies.shift());
      if (content)
        response.end(
          JSON.stringify({
            choices: [{ message: { content } }],
            usage: { prompt_tokens: 5000, completion_tokens: 20 },
          }),
        );
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    endpoint.origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    await use(endpoint);
    server.closeAllConnections();
    server.close();
  },
});

/** Reins looks for local models at the test's own endpoint, and nowhere else. */
const local = test.extend({
  environment: ({ endpoint }, use) =>
    use({ REINS_LOCAL_SERVERS: `llamacpp=${endpoint.origin}/v1` }),
});

const FRUIT = { "fruit.csv": "name,price\nquince,3\nmedlar,1\n" };

test("from the settings to a question to a result", async ({
  app,
  page,
  server,
  endpoint,
}) => {
  await app.start(FRUIT);
  await app.button("Model settings: No model").click();
  await page.getByLabel("Address").fill(endpoint.origin);
  await page.getByLabel("Key").fill(KEY);
  await app.button("Test").click();
  await app.button("Use it").click();
  await page.getByRole("combobox", { name: "Model" }).fill("large");
  endpoint.replies.push({ ok: true });
  await app.button("Test").click();
  await expect(page.getByText("large answers.")).toBeVisible();
  await app.expectAccessible();
  await app.button("Save").click();
  await expect(app.button("Model settings: large")).toBeVisible();
  await server.restart();

  endpoint.replies.push(
    {
      verdict: "question",
      text: "What would be nice?",
      choices: ["By name", "Cheapest first"],
    },
    {
      verdict: "plan",
      text: "Put the cheapest fruit first.",
      plan: [{ op: "sort", what: "by price" }],
    },
    { steps: [{ op: "sort", tables: ["fruit"], by: [{ column: "price" }] }] },
    { checks: [{ sentence: "In fruit, name must be unique.", asked: VAGUE }] },
  );
  await app.ask(VAGUE);
  await app.answer("Cheapest first");
  await expect(app.sentences).toHaveText(["Sort fruit by price ascending."]);
  await expect(app.button("Checks: 1 of 1 passed")).toBeVisible();
  await app.run();
  expect(await app.download()).toBe("name,price\nmedlar,1\nquince,3\n");
  expect(endpoint.requests.at(-1)?.key).toBe(`Bearer ${KEY}`);

  await app.button("Sent to the model: 3 requests, 15,060 tokens").click();
  await expect(page.getByRole("dialog")).toContainText('["quince","3"]');
  await expect(page.getByRole("dialog")).toContainText(
    "Answer: Cheapest first",
  );
  expect(await page.content()).not.toContain(KEY);
  expect(await (await page.request.get("/api/model")).text()).not.toContain(
    KEY,
  );

  const project = `/api${new URL(page.url()).pathname}`;
  await page.request.post(`${project}/purge`, { data: { column: "name" } });
  expect(await (await page.request.get(`${project}/sent`)).json()).toEqual([]);
});

test("a wait shows its stage and can be cancelled, and no cell is sent if so chosen", async ({
  app,
  page,
  endpoint,
}) => {
  await page.request.put("/api/model", {
    data: {
      base_url: `${endpoint.origin}/v1`,
      model: "large",
      send_values: false,
    },
  });
  await app.start(FRUIT);
  await page.getByRole("textbox", { name: "Request" }).fill(VAGUE);
  await app.button("Send").click();
  await expect(page.getByText("Working out what you want")).toBeVisible();
  await expect.poll(() => endpoint.requests.length).toBe(1);
  await app.button("Cancel").click();
  await expect(app.lastMessage).toContainText("Cancelled");
  await expect(app.button(VAGUE)).toBeVisible();
  expect(endpoint.requests[0]?.body).toContain("price");
  expect(endpoint.requests[0]?.body).not.toContain("quince");
});

test("a saved key does not follow the address to another server", async ({
  app,
  endpoint,
}) => {
  const { request } = app.page;
  const here = {
    base_url: `${endpoint.origin}/v1`,
    model: "",
    send_values: true,
  };
  const elsewhere = {
    ...here,
    base_url: here.base_url.replace("127.0.0.1", "localhost"),
  };
  await request.put("/api/model", { data: { ...here, key: KEY } });
  await request.post("/api/model/test", { data: here });
  await request.post("/api/model/test", { data: elsewhere });
  expect(endpoint.requests.map(({ key }) => key)).toEqual([
    `Bearer ${KEY}`,
    undefined,
  ]);
  const saved = await request.put("/api/model", { data: elsewhere });
  expect(await saved.json()).toMatchObject({ has_key: false });
});

local(
  "a local model is found on request, and the reader's steps show while it reads",
  async ({ app, page, endpoint }) => {
    await app.start(FRUIT);
    await app.button("Model settings: No model").click();
    await expect(page.getByLabel("Address")).toBeVisible();
    expect(endpoint.requests).toEqual([]);
    await app.button("Look for a model on this computer").click();
    await app.button("large in llama.cpp").click();
    await app.expectAccessible();
    await app.button("Save").click();
    await page.getByRole("textbox", { name: "Request" }).fill(UNSURE);
    await app.button("Send").click();
    const conversation = page.getByRole("log");
    await expect(conversation).toContainText("Sort fruit by price ascending.");
    await expect(page.getByTestId("glide-cell-1-0")).toHaveText("medlar");
    await app.button("Cancel").click();
    await expect(conversation).not.toContainText("Sort fruit");
    await expect(page.getByTestId("glide-cell-1-0")).toHaveText("quince");
  },
);
