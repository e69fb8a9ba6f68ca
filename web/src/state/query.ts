import { effect, type ReadonlySignal, signal } from "@preact/signals";
import type { LineReport, Overview } from "../../generated/types";
import { latestOnly } from "../simulator/client";
import { overview } from "./scenario";

/** A part of a run, with the overview of that same run: the two are always drawn together. */
export interface Answer<T> {
  run: Overview;
  value: T;
}

/** Keeps an answer from the worker up to date with the run, and with the signals that `question` reads. */
export function query<Q, T>(
  question: (run: Overview) => Q | undefined,
  ask: (question: Q) => Promise<T | undefined>,
): ReadonlySignal<Answer<T> | undefined> {
  const answer = signal<Answer<T>>();
  const update = latestOnly(async ([run, asked]: [Overview, Q | undefined]) => {
    const value = asked === undefined ? undefined : await ask(asked);
    if (run === overview.peek()) answer.value = value === undefined ? undefined : { run, value };
  });
  effect(() => {
    if (overview.value) update([overview.value, question(overview.value)]);
  });
  return answer;
}

/** The line that a row of the trace is an instance of. */
export function lineOf(run: Overview, row: number): LineReport {
  const { lines } = run.report;
  return lines[row % lines.length] as LineReport;
}

export function iterationOf(run: Overview, row: number): number {
  return Math.floor(row / run.report.lines.length);
}
