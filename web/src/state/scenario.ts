import { batch, computed, effect, signal } from "@preact/signals";
import type {
  Diagnostic,
  Example,
  GpuOverview,
  GpuSetup,
  Overview,
  Progress,
  Scenario,
  Target,
} from "../../generated/types";
import { latestOnly, run, simulator } from "../simulator/client";
import { site, targetOf } from "../site";

const DRAFTS = "pipescope.drafts";

function fromExample({ model, source, launch }: Example): Scenario {
  return {
    version: 1,
    model,
    model_text: null,
    source,
    iterations: 100,
    assume: "hardware",
    set: {},
    region: null,
    launch,
  };
}

function firstExample(target: Target): Scenario {
  return fromExample(site.examples.find((example) => targetOf(example.model) === target) as Example);
}

/** The work in each view, the current one first. The tab remembers them, so that a reload loses nothing. */
const drafts = signal<Scenario[]>(JSON.parse(sessionStorage.getItem(DRAFTS) ?? "null") ?? [firstExample("aarch64")]);
addEventListener("pagehide", () => sessionStorage.setItem(DRAFTS, JSON.stringify(drafts.value)));

export const scenario = computed(() => drafts.value[0] as Scenario);
export const target = computed(() => targetOf(scenario.value.model));

/** The last run that succeeded, of a loop or of a kernel. While there are diagnostics, it is stale. */
export const overview = signal<Overview>();
export const kernel = signal<GpuOverview>();
export const setup = signal<GpuSetup>();

/** How the latest run went, and for which text. */
export const result = signal<{ source: string; diagnostics: Diagnostic[] }>();
/** Set while a long kernel runs. */
export const progress = signal<Progress>();

function open(next: Scenario): void {
  drafts.value = [next, ...drafts.value.filter((draft) => targetOf(draft.model) !== targetOf(next.model))];
}

export function change(changes: Partial<Scenario>): void {
  open({ ...scenario.value, ...changes });
}

export function setOption(name: string, value: string): void {
  change({ set: { ...scenario.value.set, [name]: value } });
}

export function openExample(example: Example): void {
  open(fromExample(example));
}

/** Goes to the view for `to`, with its own draft and these changes. */
export function switchTo(to: Target, changes: Partial<Scenario> = {}): void {
  open({ ...(drafts.value.find((draft) => targetOf(draft.model) === to) ?? firstExample(to)), ...changes });
}

const simulate = latestOnly(async (wanted: Scenario) => {
  const outcome = await run(wanted, (report) => {
    if (wanted === scenario.peek()) progress.value = report;
  });
  batch(() => {
    progress.value = undefined;
    if ("diagnostics" in outcome) {
      if (wanted !== scenario.peek()) return;
      setup.value = outcome.setup ?? setup.peek();
    } else {
      overview.value = "overview" in outcome ? outcome.overview : undefined;
      kernel.value = "kernel" in outcome ? outcome.kernel : undefined;
      setup.value = kernel.peek()?.setup;
    }
    result.value = { source: wanted.source, diagnostics: "diagnostics" in outcome ? outcome.diagnostics : [] };
  });
});

effect(() => {
  void simulator.cancel();
  simulate(scenario.value);
});
