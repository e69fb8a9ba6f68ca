import { type Remote, wrap } from "comlink";
import type { Isa, Scenario } from "../../generated/types";
import { catalogueEntry, fileUrl } from "../site";
import type { Outcome, Simulator } from "./worker";

/** Where the worker finds a model and its instruction set's table. */
export interface Files {
  isa: Isa;
  model: string;
  table: string;
}

function start(): Worker {
  return new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
}

let worker = start();
export let simulator: Remote<Simulator> = wrap(worker);

function failure(message: string): Outcome {
  return { diagnostics: [{ message, span: null, fix: null }] };
}

export async function run(scenario: Scenario): Promise<Outcome> {
  const entry = catalogueEntry(scenario.model);
  if (!entry) return failure(`unknown model \`${scenario.model}\``);
  const files = { isa: entry.isa, model: fileUrl(entry.file), table: fileUrl(`${entry.isa}/forms.txt`) };
  try {
    return await simulator.run(scenario, files);
  } catch (error) {
    // Its memory may be in any state, so the next run gets a new worker.
    worker.terminate();
    worker = start();
    simulator = wrap(worker);
    return failure(`the simulator stopped: ${error}`);
  }
}

/** Calls `work` for one value at a time. Of the values that arrive meanwhile, only the last is kept. */
export function latestOnly<T>(work: (value: T) => Promise<void>): (value: T) => void {
  let waiting: [T] | undefined;
  let busy = false;
  return async (value) => {
    waiting = [value];
    while (waiting && !busy) {
      const [next] = waiting;
      waiting = undefined;
      busy = true;
      await work(next).finally(() => {
        busy = false;
      });
    }
  };
}
