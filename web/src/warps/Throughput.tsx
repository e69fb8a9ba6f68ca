import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import type { GpuOverview, SweepPoint } from "../../generated/types";
import { simulator } from "../simulator/client";
import { measureInto, type Size } from "../size";
import { roundStep } from "../timeline/viewport";

const MARGIN = { left: 46, right: 16, top: 8, bottom: 32 };
/** Each policy differs in its mark as well as in its colour. */
const MARKS = ["M-3.5-3.5h7v7h-7z", "M0-4.5a4.5 4.5 0 1 0 .01 0z", "M0-4.5l4.5 8h-9z"];

const size = signal<Size>({ width: 0, height: 0 });
const measure = measureInto(size);

function Plot({ run, series }: { run: GpuOverview; series: [string, SweepPoint[]][] }) {
  const { width, height } = size.value;
  const { warps, most_warps } = run.report.occupancy;
  const best = Math.max(0.1, ...series.flatMap(([, points]) => points.map((point) => point.throughput)));
  const step = roundStep((best * 100) / 4) / 100;
  const levels = Array.from({ length: Math.ceil(best / step) + 1 }, (_, at) => at * step);
  const x = (count: number) => MARGIN.left + ((width - MARGIN.left - MARGIN.right) * count) / most_warps;
  const y = (rate: number) =>
    height - MARGIN.bottom - ((height - MARGIN.top - MARGIN.bottom) * rate) / (levels.at(-1) ?? 1);
  return (
    <svg
      width={width}
      height={height}
      role="img"
      aria-label="Warp instructions a cycle against resident warps, for each policy"
    >
      {levels.map((level) => (
        <g key={level} transform={`translate(0 ${y(level)})`}>
          <line class="rule" x1={x(0)} x2={x(most_warps)} />
          <text x={x(0) - 6} dy="0.35em" text-anchor="end">
            {+level.toFixed(2)}
          </text>
        </g>
      ))}
      {Array.from({ length: Math.floor(most_warps / 8) + 1 }, (_, at) => (
        <text key={at} x={x(at * 8)} y={y(0) + 14} text-anchor="middle">
          {at * 8}
        </text>
      ))}
      <text x={x(most_warps / 2)} y={height - 3} text-anchor="middle">
        resident warps
      </text>
      <text transform={`translate(10 ${y(0) / 2}) rotate(-90)`} text-anchor="middle">
        instructions a cycle
      </text>
      <line class="now" x1={x(warps)} x2={x(warps)} y1={MARGIN.top} y2={y(0)} />
      <text x={x(warps) + (warps > most_warps * 0.8 ? -66 : 5)} y={y(0) - 5}>
        this launch
      </text>
      {series.map(([policy, points], at) => (
        <g key={policy} class={`series-${at}`}>
          <polyline points={points.map((point) => `${x(point.warps)},${y(point.throughput)}`).join(" ")} />
          {points.map((point) => (
            <path key={point.warps} d={MARKS[at]} transform={`translate(${x(point.warps)} ${y(point.throughput)})`}>
              <title>{`${policy}, ${point.warps} warps: ${point.throughput.toFixed(2)}`}</title>
            </path>
          ))}
        </g>
      ))}
    </svg>
  );
}

export function Throughput({ run }: { run: GpuOverview }) {
  const [[points, answer], setSweep] = useState<[SweepPoint[], string | null]>([[], null]);
  // A point at a time, so that the worker stays free for the rest of the page.
  useEffect(() => {
    let wanted = true;
    const next = async () => {
      const sweep = await simulator.sweep();
      if (!wanted || !sweep) return;
      setSweep(sweep);
      if (!sweep[1]) void next();
    };
    void next();
    return () => {
      wanted = false;
    };
  }, [run]);
  const series = [...Map.groupBy(points, (point) => point.policy)];
  return (
    <div class="throughput">
      <div ref={measure}>{size.value.width > 0 && <Plot run={run} series={series} />}</div>
      <div>
        <p class="answer" aria-live="polite">
          {answer ?? "Measuring…"}
        </p>
        <ul>
          {series.map(([policy], at) => (
            <li key={policy}>
              <svg viewBox="-6 -6 12 12" class={`series-${at}`} aria-hidden="true">
                <path d={MARKS[at]} />
              </svg>
              {policy}
            </li>
          ))}
        </ul>
        <p class="hint">This launch's warps are repeated to keep that many resident.</p>
      </div>
    </div>
  );
}
