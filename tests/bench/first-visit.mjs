// node tests/bench/first-visit.mjs BINARY [--files]
// Counts every byte that the server sends to a new browser, headers too, until the page is ready for offline use.

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { chromium } from "@playwright/test";
import { executablePath } from "../chromium.mjs";
import { start } from "./page/session.mjs";

const GOAL = 1_000_000;
const [binary, option] = process.argv.slice(2);
if (!binary) throw new Error("usage: first-visit.mjs BINARY [--files]");

const server = await start(binary);
const { port } = new URL(server.url);

/** Each request's path, with the bytes of its answer. */
const transfers = [];
const counter = createServer((client) => {
  const upstream = connect(port, "127.0.0.1");
  let transfer;
  client.on("data", (bytes) => {
    const [, path] = /^GET (\S+)/.exec(bytes) ?? [];
    if (path) transfer = transfers[transfers.push({ path, bytes: 0 }) - 1];
  });
  upstream.on("data", (bytes) => (transfer.bytes += bytes.length));
  for (const socket of [client, upstream]) socket.on("error", () => {});
  client.pipe(upstream).pipe(client);
});
await once(counter.listen(0, "127.0.0.1"), "listening");
const total = () => transfers.reduce((sum, { bytes }) => sum + bytes, 0);

const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, reducedMotion: "reduce" });
  page.setDefaultTimeout(120_000);
  await page.goto(`http://127.0.0.1:${counter.address().port}/`);
  await page.getByRole("region", { name: "Verdict" }).getByText("cycles per iteration").first().waitFor();
  await page.evaluate(() => navigator.serviceWorker.ready);
  for (let before; before !== total(); await page.waitForTimeout(2000)) before = total();
} finally {
  await browser.close();
  await server.stop();
}

if (option === "--files") {
  for (const { path, bytes } of transfers.toSorted((a, b) => b.bytes - a.bytes))
    console.log(String(bytes).padStart(9), path.replace(/\?.*/, ""));
}
const figure = (bytes) => bytes.toLocaleString("en");
console.log(`First visit: ${figure(total())} bytes in ${transfers.length} requests; the goal is under ${figure(GOAL)}`);
process.exit(total() < GOAL ? 0 : 1);
