// From a key's event to the end of the last frame in which the timeline is painted for it.

import { longLoops, MODELS } from "./loops.mjs";
import { quantile } from "./session.mjs";

const GOAL_MS = 50;
const LOOPS = 3;
const KEYS = ["8", "Backspace", "8", "Backspace", "8", "Backspace"];

/** Runs in the page. It marks each key, and each frame that shows the instruction as it is after that key. */
function watchPictures() {
  const { fillText } = CanvasRenderingContext2D.prototype;
  const { port1, port2 } = new MessageChannel();
  let line;
  addEventListener("keydown", ({ timeStamp }) => (window.stroke = { pressed: timeStamp }), { capture: true });
  window.expectLine = (text) => (line = text);
  // A message that is sent during a frame arrives after its layout and paint.
  port2.onmessage = () => (window.stroke.shown = performance.now());
  CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
    if (text === line) port1.postMessage(null);
    fillText.call(this, text, x, y);
  };
}

async function press(tab, key, line) {
  await tab.page.evaluate((text) => window.expectLine(text), line);
  await tab.page.keyboard.press(key);
  await tab.settle("run");
  return tab.page.evaluate(() => window.stroke.shown - window.stroke.pressed);
}

export async function keystroke(open, report) {
  for (const [model, { first }] of Object.entries(MODELS)) {
    const times = [];
    await open(async (tab) => {
      await tab.page.addInitScript(watchPictures);
      await tab.page.goto(tab.url);
      await tab.page.getByRole("button", { name: "Pause" }).click();
      await tab.settle("run");
      for (const source of longLoops(model).slice(0, LOOPS)) {
        await tab.show({ model, source });
        await tab.page.locator(".cm-line").nth(1).click();
        await tab.page.keyboard.press("End");
        for (const key of KEYS) times.push(await press(tab, key, key === "8" ? `${first}8` : first));
      }
    });
    const [median, slow] = [quantile(times, 0.5), quantile(times, 0.9)];
    const figure = `${median.toFixed(0)} ms, 9 in 10 within ${slow.toFixed(0)} ms`;
    report(`keystroke to picture, ${model}: ${figure}`, `${GOAL_MS} ms`, median < GOAL_MS);
  }
}
