// Runs the core off the page's thread. The trace stays here; the page asks for the part that it shows.

import { expose } from "comlink";
import init, { GpuJob, type GpuViewer, Model, Table, Viewer } from "../../generated/core";
import type { Diagnostic, GpuOverview, GpuSetup, Isa, Overview, Progress, Scenario } from "../../generated/types";

/** A kernel's setup is known even if it then fails, so that its launch can be mended. */
export type Outcome =
  { overview: Overview } | { kernel: GpuOverview } | { diagnostics: Diagnostic[]; setup?: GpuSetup };

/** Where to find a model and, for a CPU, its instruction set's table. */
export interface Files {
  model?: string;
  table?: { isa: Isa; url: string };
}

const SLICE_CYCLES = 20_000;

const started = init();
const texts = new Map<string, string>();
const models = new Map<string, Model>();
const tables = new Map<string, Table>();
/** The last run that succeeded. */
let loop: Viewer | undefined;
let kernel: GpuViewer | undefined;
let cancelled = false;

function refusal(message: string): Diagnostic[] {
  return [{ message, span: null, fix: null }];
}

function cached<T>(cache: Map<string, T>, key: string, make: () => T): T {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}

async function text(url = ""): Promise<string> {
  const known = texts.get(url);
  if (known !== undefined) return known;
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) throw refusal("could not fetch the model; is the server running?");
  const fetched = await response.text();
  return cached(texts, url, () => fetched);
}

function keep(viewers: { loop?: Viewer; kernel?: GpuViewer }): void {
  loop?.free();
  kernel?.free();
  ({ loop, kernel } = viewers);
}

async function runLoop(scenario: Scenario, model: string, { isa, url }: NonNullable<Files["table"]>): Promise<Outcome> {
  const forms = await text(url);
  const viewer = new Viewer(
    scenario,
    cached(models, scenario.model, () => new Model(model, scenario.model)),
    cached(tables, isa, () => new Table(isa, forms)),
  );
  keep({ loop: viewer });
  return { overview: viewer.overview() };
}

async function runKernel(job: GpuJob, report: (progress: Progress) => void): Promise<Outcome> {
  const run = job.start();
  try {
    for (let progress = run.advance(SLICE_CYCLES); !progress.is_done; progress = run.advance(SLICE_CYCLES)) {
      report(progress);
      // Lets other messages in, `cancel` among them.
      await new Promise((resume) => setTimeout(resume));
      if (cancelled) throw refusal(`the run was cancelled after ${progress.cycles.toLocaleString("en")} cycles`);
    }
  } catch (error) {
    run.free();
    throw error;
  }
  const viewer = run.finish();
  keep({ kernel: viewer });
  return { kernel: viewer.overview() };
}

const simulator = {
  async run(scenario: Scenario, files: Files, report: (progress: Progress) => void): Promise<Outcome> {
    let job: GpuJob | undefined;
    cancelled = false;
    try {
      const [model] = await Promise.all([
        scenario.model_text ?? text(files.model),
        files.table && text(files.table.url),
        started,
      ]);
      if (files.table) return await runLoop(scenario, model, files.table);
      job = new GpuJob(scenario, model);
      return await runKernel(job, report);
    } catch (error) {
      if (Array.isArray(error)) return { diagnostics: error, setup: job?.setup() };
      throw error;
    } finally {
      job?.free();
    }
  },
  cancel() {
    cancelled = true;
  },

  rows: (first: number, count: number, stride = 1, withWords = false) => loop?.rows(first, count, stride, withWords),
  oldestRow: (cycle: number) => loop?.oldestRow(cycle),
  occupancy: (first: number, count: number, size: number) => (loop ?? kernel)?.occupancy(first, count, size),
  state: (cycle: number) => loop?.state(cycle),
  inspect: (row: number, cycle: number) => loop?.inspect(row, cycle) ?? undefined,

  raster: (first: number, count: number, size: number) => kernel?.raster(first, count, size),
  spans: (warp: number, cycle: number, count: number) => kernel?.spans(warp, cycle, count),
  nextIssue: (line: number, cycle: number) => kernel?.nextIssue(line, cycle) ?? undefined,
  smState: (cycle: number) => kernel?.state(cycle),
  inspectWarp: (warp: number, cycle: number) => kernel?.inspect(warp, cycle) ?? undefined,
  buffer: (index: number, first: number, count: number) => kernel?.buffer(index, first, count),
  sweep: () => kernel?.sweep(),
};

export type Simulator = typeof simulator;
expose(simulator);
