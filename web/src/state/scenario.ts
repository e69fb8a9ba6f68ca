import { batch, effect, signal } from "@preact/signals";
import type { Diagnostic, Example, Overview, Scenario } from "../../generated/types";
import { latestOnly, run } from "../simulator/client";
import { site } from "../site";

const DRAFT = "pipescope.draft";

function fromExample(example: Example | undefined): Scenario {
  const { model = "", source = "" } = example ?? {};
  return { version: 1, model, source, iterations: 100, assume: "hardware", set: {}, region: null };
}

/** The tab remembers it, so that a reload loses nothing. */
export const scenario = signal<Scenario>(
  JSON.parse(sessionStorage.getItem(DRAFT) ?? "null") ?? fromExample(site.examples[0]),
);

/** The last run that succeeded. While there are diagnostics, it is stale. */
export const overview = signal<Overview>();

/** How the latest run went, and for which text. */
export const result = signal<{ source: string; diagnostics: Diagnostic[] }>();

export function change(changes: Partial<Scenario>): void {
  scenario.value = { ...scenario.value, ...changes };
}

export function openExample(example: Example): void {
  scenario.value = fromExample(example);
}

const simulate = latestOnly(async (wanted: Scenario) => {
  const outcome = await run(wanted);
  batch(() => {
    if ("overview" in outcome) overview.value = outcome.overview;
    result.value = { source: wanted.source, diagnostics: "diagnostics" in outcome ? outcome.diagnostics : [] };
  });
});

effect(() => simulate(scenario.value));
addEventListener("pagehide", () => sessionStorage.setItem(DRAFT, JSON.stringify(scenario.value)));
