import { batch, computed, signal } from "@preact/signals";
import { clamp } from "../format";
import { simulator } from "../simulator/client";
import { cycle, playing, seek } from "./playback";
import { lineOf, query } from "./query";
import { overview } from "./scenario";

/** A row of the trace. With the current cycle it picks one cell, and so one wait. */
export const selectedRow = signal<number>();

export const inspection = query(
  () => (selectedRow.value === undefined ? undefined : { row: selectedRow.value, cycle: cycle.value }),
  (cell) => simulator.inspect(cell.row, cell.cycle),
);

/** The source lines of the selection and of the chain behind it. */
export const chainLines = computed(() => {
  const answer = inspection.value;
  return answer?.value.chain.map((link) => lineOf(answer.run, link.row).line) ?? [];
});

/** `reveal` scrolls the timeline to the cell. */
export function select(row: number, at: number, reveal = true): void {
  batch(() => {
    selectedRow.value = row;
    seek(at, reveal);
  });
}

/** Selects a row at the wait that held up its issue. */
export async function selectRow(row: number): Promise<void> {
  selectedRow.value = row;
  const decisive = (await simulator.inspect(row, 2 ** 32 - 1))?.chain[0];
  if (decisive && selectedRow.value === row) select(row, decisive.cycle);
}

/** Moves the selection up or down, starting from the oldest instruction in flight. */
export async function selectNeighbour(offset: number): Promise<void> {
  playing.value = false;
  const rows = overview.value?.report.instructions ?? 1;
  const row = selectedRow.value === undefined ? await simulator.oldestRow(cycle.value) : selectedRow.value + offset;
  if (row !== undefined) await selectRow(clamp(row, 0, rows - 1));
}

/** Selects the next instance of a line that has not retired yet. */
export async function selectLine(index: number): Promise<void> {
  const [oldest = 0, report] = [await simulator.oldestRow(cycle.value), overview.value?.report];
  if (!report) return;
  const length = report.lines.length;
  const row = oldest + ((index - (oldest % length) + length) % length);
  await selectRow(row < report.instructions ? row : row - length);
}

export function followBlocker(): void {
  const blocker = inspection.value?.value.chain[1];
  if (blocker) select(blocker.row, blocker.cycle);
}
