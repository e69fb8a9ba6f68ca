// The plot: a row for each instruction, its labels, and the selected chain.

import type { Inspection, Overview, TimelineRow } from "../../generated/types";
import { CAUSES } from "../causes";
import { lineOf } from "../state/query";
import type { Palette } from "../theme";
import { clip, type Pen, text } from "./pen";
import { roundStep, type Viewport } from "./viewport";

const SMALLEST_LABELLED = 9;

interface Segment {
  start: number;
  end: number;
  tone: string;
  letter: string;
  /** Before dispatch the instruction is not in the core yet. */
  outside?: boolean;
}

/** In painting order: where stages share a cycle, the later segment shows. */
export function segments(row: TimelineRow): Segment[] {
  const cell = (start: number, tone: string, letter: string) => ({ start, end: start + 1, tone, letter });
  const waits = row.waits.map(({ start, end, cause }) => ({
    start,
    end,
    tone: cause,
    letter: CAUSES[cause].letter,
    outside: end <= row.dispatched && row.dispatched < row.issued,
  }));
  return [
    ...waits,
    cell(row.retired, "stage", "R"),
    cell(row.executed, "finished", "E"),
    cell(row.dispatched, "stage", "D"),
    { start: row.issued + 1, end: row.executed, tone: "executing", letter: "" },
    cell(row.issued, "executing", "I"),
  ];
}

function paintRow(pen: Pen, colour: Palette, view: Viewport, row: TimelineRow, stride: number): void {
  const labelled = Math.min(view.cycleWidth, view.rowHeight) >= SMALLEST_LABELLED;
  const [gap, top] = [view.rowHeight >= 5 ? 1 : 0, view.y(row.row)];
  const height = view.rowHeight * stride - 2 * gap;
  for (const { start, end, tone, letter, outside } of segments(row)) {
    const [first, last] = [
      Math.max(start, Math.floor(view.camera.cycle)),
      Math.min(end, view.camera.cycle + view.cycles),
    ];
    if (first >= last) continue;
    const inset = outside && labelled ? 2 : 0;
    pen.fillStyle = colour(tone);
    if (!labelled) {
      const least = tone === "executing" ? 1 : 0;
      pen.fillRect(view.x(first), top + gap, Math.max(least, (last - first) * view.cycleWidth), height);
      continue;
    }
    for (let cycle = first; cycle < last; cycle++) {
      pen.fillStyle = colour(tone);
      pen.fillRect(view.x(cycle), top + gap + inset, view.cycleWidth - 1, height - 2 * inset);
      text(pen, letter, view.x(cycle + 0.5) - 0.5, top + view.rowHeight / 2, colour(`on-${tone}`), "center");
    }
  }
}

/** An arrow down the boundary between cycles at which each wait ends, from the blocker's row. */
function paintChain(pen: Pen, colour: Palette, view: Viewport, { chain }: Inspection): void {
  pen.strokeStyle = pen.fillStyle = colour("text");
  pen.lineWidth = 1.5;
  chain.forEach((link, at) => {
    const blocker = chain[at + 1];
    if (!blocker) return;
    const [x, from] = [view.x(link.cycle + 1) - 0.5, view.y(blocker.row + 0.5)];
    const direction = Math.sign(link.row - blocker.row);
    const to = view.y(link.row + 0.5) - direction * (view.rowHeight / 2 - 2);
    pen.stroke(new Path2D(`M${x} ${from}V${to}`));
    pen.fill(new Path2D(`M${x} ${to}l-4 ${-6 * direction}h8zM${x - 3} ${from}a3 3 0 1 0 6 0a3 3 0 1 0 -6 0`));
  });
}

export function paintRows(
  pen: Pen,
  colour: Palette,
  view: Viewport,
  rows: TimelineRow[],
  stride: number,
  selection?: Inspection,
): void {
  const lit = selection && new Set([...selection.chain.map((link) => link.row), ...selection.holders]);
  clip(pen, view.left, view.top, view.width, view.height, () => {
    pen.font = `600 ${Math.min(11, view.rowHeight * 0.7)}px ${colour("mono")}`;
    for (const row of rows) {
      const top = view.y(row.row);
      if (top > view.top + view.height || top + view.rowHeight * stride < view.top) continue;
      pen.globalAlpha = !lit || lit.has(row.row) || stride > 1 ? 1 : 0.4;
      paintRow(pen, colour, view, row, stride);
    }
    pen.globalAlpha = 1;
    if (selection) paintChain(pen, colour, view, selection);
  });
}

/** Bands for iterations and the selection, behind both labels and cells. */
export function paintBands(pen: Pen, colour: Palette, view: Viewport, run: Overview, selection?: Inspection): void {
  const length = run.report.lines.length;
  const band = (row: number, rows: number, name: string) => {
    pen.fillStyle = colour(name);
    pen.fillRect(0, view.y(row), view.left + view.width, Math.max(1, rows * view.rowHeight));
  };
  clip(pen, 0, view.top, view.size.width, view.height, () => {
    const first = Math.floor(view.camera.row / length) | 1;
    const end = length * view.rowHeight < 8 ? 0 : Math.min(view.camera.row + view.rows, view.extent.rows);
    for (let iteration = first; iteration * length < end; iteration += 2) band(iteration * length, length, "band");
    for (const link of selection?.chain ?? [])
      band(link.row, 1, link.row === selection?.instruction.row ? "selected" : "chain");
  });
}

export function paintLabels(pen: Pen, colour: Palette, view: Viewport, run: Overview): void {
  const length = run.report.lines.length;
  const end = Math.min(view.camera.row + view.rows, view.extent.rows);
  clip(pen, 0, view.top, view.left - 6, view.height, () => {
    pen.font = `${Math.max(9, Math.min(11.5, view.rowHeight * 0.8))}px ${colour("mono")}`;
    if (view.rowHeight < SMALLEST_LABELLED) {
      const step = roundStep(22 / (length * view.rowHeight));
      for (
        let iteration = Math.ceil(view.camera.row / length / step) * step;
        iteration * length < end;
        iteration += step
      ) {
        text(pen, `iteration ${iteration} –`, view.left - 6, view.y(iteration * length) + 5, colour("muted"), "right");
      }
      return;
    }
    for (let row = Math.floor(view.camera.row); row < end; row++) {
      const [line, y] = [lineOf(run, row), view.y(row + 0.5)];
      const leads = row % length === 0 || row === Math.ceil(view.camera.row - 0.3);
      if (leads) text(pen, `#${Math.floor(row / length)}`, 8, y, colour("muted"));
      text(pen, `${line.line}`, 62, y, colour("muted"), "right");
      text(pen, line.text, 70, y, colour("text"));
    }
  });
}
