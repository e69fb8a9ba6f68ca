// Runs the core off the page's thread. The trace stays here; the page asks for the part that it shows.

import { expose } from "comlink";
import init, { Model, Table, Viewer } from "../../generated/core";
import type { Diagnostic, Overview, Scenario } from "../../generated/types";
import type { Files } from "./client";

export type Outcome = { overview: Overview } | { diagnostics: Diagnostic[] };

const started = init();
const models = new Map<string, Model>();
const tables = new Map<string, Table>();
/** The last run that succeeded. */
let viewer: Viewer | undefined;

async function load<T>(cache: Map<string, T>, key: string, url: string, read: (text: string) => T): Promise<T> {
  const known = cache.get(key);
  if (known) return known;
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) throw [{ message: `could not fetch the model; is the server running?`, span: null, fix: null }];
  const [text] = await Promise.all([response.text(), started]);
  const loaded = read(text);
  cache.set(key, loaded);
  return loaded;
}

const simulator = {
  async run(scenario: Scenario, files: Files): Promise<Outcome> {
    try {
      const [model, table] = await Promise.all([
        load(models, scenario.model, files.model, (text) => new Model(text, scenario.model)),
        load(tables, files.isa, files.table, (text) => new Table(files.isa, text)),
      ]);
      const next = new Viewer(scenario, model, table);
      viewer?.free();
      viewer = next;
      return { overview: next.overview() };
    } catch (error) {
      if (Array.isArray(error)) return { diagnostics: error };
      throw error;
    }
  },
  rows: (first: number, count: number, stride = 1, withWords = false) => viewer?.rows(first, count, stride, withWords),
  oldestRow: (cycle: number) => viewer?.oldestRow(cycle),
  occupancy: (first: number, count: number, size: number) => viewer?.occupancy(first, count, size),
  state: (cycle: number) => viewer?.state(cycle),
  inspect: (row: number, cycle: number) => viewer?.inspect(row, cycle) ?? undefined,
};

export type Simulator = typeof simulator;
expose(simulator);
