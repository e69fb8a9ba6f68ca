import type { Lane } from "../../generated/types";
import type { Palette } from "../theme";
import type { Pen } from "./pen";
import type { Viewport } from "./viewport";

/** The cycles `start..end` of one row, in one state. */
export interface Segment {
  start: number;
  end: number;
  tone: string;
  letter: string;
  /** Before dispatch an instruction is not in the core yet. */
  outside?: boolean;
}

/** What a loop's timeline and a kernel's each give the canvas, which draws the rest alike. */
export interface Picture {
  view: Viewport;
  minimap: (Segment & { top: number; height: number })[];
  lanes: (Lane & { busy?: number })[];
  /** One lane after another. */
  occupancy: Float32Array;
  buckets: { first: number; count: number; step: number };
  paintRows: (pen: Pen, colour: Palette) => void;
}
