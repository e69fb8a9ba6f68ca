import { proxy, type Remote, wrap } from "comlink";
import type { Progress, Scenario } from "../../generated/types";
import { catalogueEntry, fileUrl } from "../site";
import type { Outcome, Simulator } from "./worker";

function start(): Worker {
  return new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
}

let worker = start();
export let simulator: Remote<Simulator> = wrap(worker);

export async function run(scenario: Scenario, report: (progress: Progress) => void): Promise<Outcome> {
  const { isa = "ptx", file } = catalogueEntry(scenario.model) ?? {};
  const table = isa === "ptx" ? undefined : { isa, url: fileUrl(`${isa}/forms.txt`) };
  try {
    return await simulator.run(scenario, { model: file && fileUrl(file), table }, proxy(report));
  } catch (error) {
    // Its memory may be in any state, so the next run gets a new worker.
    worker.terminate();
    worker = start();
    simulator = wrap(worker);
    return { diagnostics: [{ message: `the simulator stopped: ${error}`, span: null, fix: null }] };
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
