import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { expect, type Page } from "@playwright/test";
import { App, test } from "./app";
import { BINARY, inRepository } from "./binary";

test.use({ serviceWorkers: "allow" });

/** The addresses in the newest cache, once its release is in charge. */
function kept(page: Page): Promise<string> {
  return page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    const requests = await (await caches.open((await caches.keys()).at(-1))).keys();
    return registration.installing || registration.waiting ? "" : requests.map(({ url }) => url).join(" ");
  });
}

test("after one visit the page works without its server, and a new release replaces it", async ({ page, serve }) => {
  const [app, start] = [new App(page), (...options) => serve("--public-url", "http://localhost/a/b/", ...options)];
  const first = await start();
  const { port } = new URL(first.url);
  const root = `http://127.0.0.1:${port}/a/b/`;
  await page.goto(root);
  await expect(app.verdict).toContainText("2.0 cycles per iteration");
  await expect.poll(() => kept(page)).toMatch(/(?=.*olympus\.toml)(?=.*aarch64\/forms\.txt)/);
  const [link, session] = [await app.link(), await app.save("Mine")];
  expect(await kept(page)).not.toMatch(/api\/|s\/(?!offline)\w+( |$)/);
  await first.stop();
  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");

  await page.goto(link);
  await expect(app.verdict).toContainText("2.0 cycles per iteration");
  await app.button("Schedule").click();
  await expect(page.getByText(/not in this browser yet/).first()).toBeVisible();
  await app.button("Pipeline").click();
  await app.chooseModel("cortex-a55");
  await expect(page.getByText(/has not used the model yet, and the server cannot be reached/).first()).toBeVisible();
  await page.goto(session);
  await expect(page.getByText("kept on the server, which cannot be reached")).toBeVisible();

  const models = test.info().outputPath();
  copyFileSync(inRepository("tests/fixtures/toy.toml"), `${models}/toy.toml`);
  const site = () => page.locator("#site").getAttribute("src");
  await page.goto(root);
  const old = await site();
  const second = await start("--port", port, "--models", models);
  await page.goto(`${root}?model=toy`);
  const fresh = await site();
  expect(fresh).not.toBe(old);
  await expect.poll(() => kept(page)).toContain(fresh.slice(2));
  await expect.poll(() => kept(page)).toMatch(/(?=.*olympus\.toml)(?=.*toy\.toml)(?=.*core_bg)/);
  await second.stop();
  await page.goto(link);
  await expect(app.verdict).toContainText("2.0 cycles per iteration");
  expect(await site()).toBe(fresh);
  await app.button("Schedule").click();
  await expect(app.region("Your order")).toContainText("fmla");
});

test("an exported site works from plain files under any path, and offline", async ({ page }) => {
  const [app, host] = [new App(page), test.info().outputPath()];
  mkdirSync(`${host}/models`);
  copyFileSync(inRepository("tests/fixtures/toy.toml"), `${host}/models/toy.toml`);
  const scene = '```scenario\nmodel = "toy"\nsource = "mul x0, x0, x1"\n```';
  writeFileSync(`${host}/week-1.md`, `+++\nversion = 1\n+++\n\n# Our first week\n\nA chain.\n\n## Look\n\n${scene}\n`);
  execFileSync(BINARY, ["export-site", "~ann/cs 1", "--models", "models", "--lessons", "week-1.md"], { cwd: host });

  const missed: string[] = [];
  const types = { html: "text/html", js: "text/javascript", css: "text/css" };
  const server = createServer(({ url }, response) => {
    const path = decodeURIComponent(url.replace(/\?.*/, "")).replace(/\/$/, "/index.html");
    try {
      const body = readFileSync(host + path);
      response.setHeader("content-type", types[path.split(".").at(-1)] ?? "application/octet-stream").end(body);
    } catch {
      missed.push(path);
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const root = `http://127.0.0.1:${server.address().port}/~ann/cs%201/`;

  await page.goto(`${root}models/`);
  await page.getByRole("article", { name: "NVIDIA Olympus" }).getByRole("link", { name: "Try" }).click();
  await expect(app.verdict).toContainText("2.0 cycles per iteration");
  await app.button("Save").click();
  await expect(page.getByRole("dialog")).toContainText("This site has no server");
  await app.press("Escape", "l");
  await expect(app.button("Open a room")).toHaveCount(0);
  await expect(app.field("Markup to embed")).toHaveValue(/#1\./);
  const [, embedded] = /src="([^"]+)"/.exec(await app.field("Markup to embed").inputValue());
  await app.press("Escape", "n");
  await page.getByRole("button", { name: "Our first week" }).click();
  await expect(app.verdict).toContainText("5.0 cycles per iteration");
  await expect.poll(() => kept(page)).toMatch(/(?=.*olympus\.toml)(?=.*toy\.toml)(?=.*forms\.txt)(?=.*core_bg)/);
  expect(missed).toEqual([]);

  server.close().closeAllConnections();
  await page.goto(embedded);
  await expect(app.verdict).toContainText("2.0 cycles per iteration");
  await page.goto(`${root}?lesson=week-1`);
  await expect(app.verdict).toContainText("5.0 cycles per iteration");
});
