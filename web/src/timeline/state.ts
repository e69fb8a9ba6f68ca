import { computed, effect, signal } from "@preact/signals";
import type { Overview } from "../../generated/types";
import { clamp } from "../format";
import { simulator } from "../simulator/client";
import type { Size } from "../size";
import { cycle, following, playing } from "../state/playback";
import { query } from "../state/query";
import { overview } from "../state/scenario";
import { selectedRow } from "../state/selection";
import { type Camera, Viewport } from "./viewport";

const MINIMAP_ROWS = 400;
const GLIDE_MS = 180;

export const showTable = signal(false);
export const size = signal<Size>({ width: 0, height: 0 });
const camera = signal<Camera>({ cycle: 0, row: 0, zoom: 1 });

export function viewportOf({ report, lanes }: Overview): Viewport {
  return new Viewport(
    size.value,
    { cycles: report.cycles, rows: report.instructions, lanes: lanes.length },
    camera.value,
  );
}

export const viewport = computed(() => overview.value && viewportOf(overview.value));

/** A stride with a factor in common with the loop's length would never show some of its lines. */
function strideFor(run: Overview, least: number): number {
  const divisor = (a: number, b: number): number => (b === 0 ? a : divisor(b, a % b));
  let stride = Math.ceil(least);
  while (divisor(stride, run.report.lines.length) > 1) stride++;
  return stride;
}

/** The rows and occupancy in sight, and a margin around them so that a move shows no gap. */
export const inSight = query(
  (run) => {
    const view = viewportOf(run);
    const stride = strideFor(run, 1 / view.rowHeight);
    const bucket = Math.ceil(2 / view.cycleWidth);
    const around = (start: number, span: number, step: number) => ({
      first: Math.max(0, Math.floor((start - span / 2) / step) * step),
      count: Math.ceil((2 * span) / step) + 2,
      step,
    });
    return { rows: around(view.camera.row, view.rows, stride), cycles: around(view.camera.cycle, view.cycles, bucket) };
  },
  async ({ rows, cycles }) => {
    const [found, occupancy] = await Promise.all([
      simulator.rows(rows.first, rows.count, rows.step),
      simulator.occupancy(cycles.first, cycles.count, cycles.step),
    ]);
    return found && occupancy && { rows: found, stride: rows.step, occupancy, buckets: cycles };
  },
);

export const minimap = query(
  (run) => strideFor(run, run.report.instructions / MINIMAP_ROWS),
  (stride) => simulator.rows(0, MINIMAP_ROWS, stride),
);

export const oldestRow = query(
  () => cycle.value,
  (at) => simulator.oldestRow(at),
);

let glide = 0;

/** A move by the user, after which the timeline stays where they put it. */
export function moveTo(target: Camera): void {
  cancelAnimationFrame(glide);
  following.value = false;
  camera.value = target;
}

function glideTo(target: Camera): void {
  cancelAnimationFrame(glide);
  const [from = target, start] = [viewport.peek()?.camera, performance.now()];
  const frame = (time: number) => {
    const done = 1 - (1 - clamp((time - start + 16) / GLIDE_MS, 0, 1)) ** 2;
    const between = (a: number, b: number) => a + (b - a) * done;
    camera.value = { zoom: target.zoom, cycle: between(from.cycle, target.cycle), row: between(from.row, target.row) };
    if (done < 1) glide = requestAnimationFrame(frame);
  };
  glide = requestAnimationFrame(frame);
}

/** About the current cycle and the selection, or the oldest instruction in flight. */
export function zoomBy(doublings: number): void {
  const view = viewport.value;
  if (!view) return;
  const x = clamp(view.x(cycle.value), view.left, view.left + view.width);
  const y = clamp(view.y(selectedRow.value ?? oldestRow.value?.value ?? 0), view.top, view.top + view.height);
  cancelAnimationFrame(glide);
  camera.value = view.zoomed(doublings, x, y);
}

/** To the whole run, or from there back to the cells. */
export function zoomToFit(): void {
  zoomBy(camera.value.zoom > 0 ? -64 : 64);
}

effect(() => {
  const [at, oldest, selected] = [cycle.value, oldestRow.value?.value, selectedRow.value];
  const view = viewport.peek();
  if (!following.value || !view || oldest === undefined || size.value.width === 0) return;
  const pinned = selected !== undefined && !playing.value;
  const target = view.showing(at, pinned ? selected : oldest);
  // The oldest instruction stays near the top, with the younger ones in sight below it.
  glideTo(pinned ? target : { ...target, row: oldest - Math.round(view.rows * 0.2) });
});
