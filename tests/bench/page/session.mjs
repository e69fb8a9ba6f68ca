// A server, and tabs on it in which the calls to the workers are timed.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { executablePath } from "../../chromium.mjs";

export function quantile(numbers, share) {
  return numbers.toSorted((a, b) => a - b)[Math.floor((numbers.length - 1) * share)];
}

/** Runs in the page. `calls` holds each call to a worker, with its time once it is answered. */
function timeCalls() {
  const calls = new Map();
  const post = Worker.prototype.postMessage;
  const onAnswer = ({ data }) => {
    const call = calls.get(data.id);
    if (call) call.ms = performance.now() - call.start;
  };
  Worker.prototype.postMessage = function (message, ...rest) {
    this.addEventListener("message", onAnswer, { capture: true });
    calls.set(message.id, { name: message.path?.[0], start: performance.now() });
    post.call(this, message, ...rest);
  };
  window.calls = calls;
}

class Tab {
  constructor(browser, page, url) {
    Object.assign(this, { browser, page, url });
  }

  /** Opens a Scenario as a link does. */
  async show(scenario) {
    const packed = deflateSync(JSON.stringify({ version: 1, ...scenario })).toString("base64url");
    await this.page.goto(`${this.url}#1.${packed}`);
    const calls = await this.settle("run");
    const problems = await this.page.locator(".problems").textContent();
    if (problems) throw new Error(`${scenario.model}: ${problems}`);
    return calls;
  }

  /** The calls since the last time, once one of this name is among them and the workers have been idle for a while. */
  async settle(name) {
    const isIdle = (name) => {
      const calls = [...window.calls.values()];
      const isOver = calls.every(({ start, ms }) => start + ms < performance.now() - 300);
      return isOver && (!name || calls.some((call) => call.name === name));
    };
    await this.page.waitForFunction(isIdle, name, { polling: 100 });
    return this.page.evaluate(() => {
      const calls = [...window.calls.values()];
      window.calls.clear();
      return calls;
    });
  }

  /** The tab's process, with its workers, in MB, as Chromium's task manager counts it. */
  async footprint() {
    const { processInfo } = await (await this.browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
    const renderers = processInfo.filter(({ type }) => type === "renderer");
    const { id } = renderers.reduce((a, b) => (b.cpuTime > a.cpuTime ? b : a));
    return () => (Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))[1]) * 1024) / 1e6;
  }

  /** The times of the marks that the page makes during `work`, and the processor time of its thread between two times. */
  async trace(work) {
    await this.browser.startTracing(this.page, { categories: ["toplevel", "blink.user_timing"] });
    await work();
    const events = JSON.parse(await this.browser.stopTracing()).traceEvents;
    const marks = events.filter(({ cat, name }) => cat === "blink.user_timing" && name === "bench");
    const [{ pid, tid }] = marks;
    const isTask = (event) => event.pid === pid && event.tid === tid && event.name === "ThreadControllerImpl::RunTask";
    const tasks = events.filter(isTask);
    const ends = (task, from, to) => task.ts + task.dur > from && task.ts + task.dur <= to;
    return {
      marks: marks.map(({ ts }) => ts).sort((a, b) => a - b),
      busy: (from, to) => tasks.reduce((sum, task) => sum + (ends(task, from, to) ? (task.tdur ?? 0) / 1000 : 0), 0),
    };
  }

  async collectGarbage() {
    await (await this.page.context().newCDPSession(this.page)).send("HeapProfiler.collectGarbage");
    await this.page.waitForTimeout(2000);
  }
}

export async function start(binary) {
  const folder = mkdtempSync(join(tmpdir(), "pipescope-"));
  const options = ["--port", "0", "--database", `sqlite://${folder}/pipescope.db`];
  const env = { ...process.env, PIPESCOPE_LOG: "warn" };
  const server = spawn(binary, options, { env, stdio: ["ignore", "pipe", "inherit"] });
  const [url] = /http\S+/.exec(await once(server.stdout, "data"));
  return {
    url,
    /** Gives `work` a tab in a new browser. */
    async open(work) {
      const browser = await chromium.launch({ executablePath });
      try {
        const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
        page.setDefaultTimeout(120_000);
        await page.addInitScript(timeCalls);
        return await work(new Tab(browser, page, url));
      } finally {
        await browser.close();
      }
    },
    async stop() {
      server.kill();
      await once(server, "exit");
      rmSync(folder, { recursive: true });
    },
  };
}
