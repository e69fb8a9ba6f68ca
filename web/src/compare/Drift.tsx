import type { CompareReport } from "../../generated/types";
import { count } from "../format";
import { selectedPair, selectPair } from "./state";

/** How far B is behind A through the whole run, as the face of the slider that moves through it. */
export function Drift({ report }: { report: CompareReport }) {
  const lags = report.drift.map(([, lag]) => lag);
  const [low, high] = [Math.min(0, ...lags), Math.max(0, ...lags)];
  const y = (lag: number) => (high === low ? 0.5 : (high - lag) / (high - low));
  const points = report.drift.map(([pair, lag]) => `${pair / report.pairs},${y(lag)}`);
  const reach = [
    low <= -0.5 && `${count(Math.round(-low), "cycle")} ahead`,
    high >= 0.5 && `${count(Math.round(high), "cycle")} behind`,
  ].filter(Boolean);
  return (
    <div class="drift">
      <span class="hint">Whole run: B is {reach.length > 0 ? `up to ${reach.join(" and ")}` : "level with A"}</span>
      <div>
        <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
          <polygon points={`0,${y(0)} ${points.join(" ")} 1,${y(lags.at(-1) ?? 0)} 1,${y(0)}`} />
          <line x2="1" y1={y(0)} y2={y(0)} />
        </svg>
        <input
          type="range"
          aria-label="Pair of rows"
          max={report.pairs - 1}
          value={selectedPair.value}
          onInput={(event) => selectPair(event.currentTarget.valueAsNumber)}
        />
      </div>
    </div>
  );
}
