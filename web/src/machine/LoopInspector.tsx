// The inspector of a CPU's run: its critical path, or the selected instruction.

import type { Inspection, LineReport, Overview, Spent, TimelineRow } from "../../generated/types";
import { Facts } from "../controls/Facts";
import { decimal } from "../format";
import { Term } from "../lesson/Term";
import { ModelLink } from "../model/ModelLink";
import { Chain } from "../panels/Chain";
import { Reason, Subject } from "../panels/inspecting";
import { Misses } from "../panels/Misses";
import { Swatch } from "../panels/Swatch";
import { Timing } from "../panels/Timing";
import { cycle } from "../state/playback";
import { lineOf } from "../state/query";
import { select, selectLine } from "../state/selection";

const SPENT: Record<Spent, string> = {
  latency: "its latency",
  unit: "holding a unit",
  slots: "taking slots",
  stages: "moving on a stage",
  mispredict: "being mispredicted",
  cache_miss: "missing the cache",
};
const MOST_STEPS = 40;

/** The model's entry that sets the cycles which a line spends in this way. */
function entryBehind({ opcode, itinerary }: LineReport, spent: Spent): string | undefined {
  const entries: Partial<Record<Spent, string>> = {
    latency: `instructions.${opcode}.latency`,
    unit: `instructions.${opcode}.${itinerary ? "itinerary" : "uses"}`,
    slots: "IssueWidth",
    mispredict: "MispredictPenalty",
  };
  return entries[spent];
}

function Bounds({ report: { bounds, lines, pressure } }: Overview) {
  const busiest = pressure.toSorted((a, b) => b.busy - a.busy)[0];
  const [slowest] = lines.filter(({ line }) => bounds.chain.lines.includes(line)).sort((a, b) => b.latency - a.latency);
  const rows = [
    [bounds.issue_width, "IssueWidth"],
    [bounds.resource, bounds.resource.cycles > 0 ? `resources.${busiest?.unit}` : undefined],
    [bounds.chain, slowest && entryBehind(slowest, "latency")],
  ] as const;
  return (
    <Facts
      rows={rows.map(([{ cycles, by }, entry]) => [
        <ModelLink key={by} entry={entry} line={slowest?.line}>
          <b>{cycles.toFixed(2)}</b>
        </ModelLink>,
        by,
      ])}
    />
  );
}

export function CriticalPath({ run }: { run: Overview }) {
  const steps = run.report.critical_path.filter((step) => step.cycles >= 0.005);
  return (
    <>
      <p class="hint">Click any wait in the timeline, or press ↓, to see why it waits.</p>
      <h3>
        <Term of="critical path">Critical path</Term> of an iteration
      </h3>
      <ol class="links">
        {steps
          .toSorted((a, b) => b.cycles - a.cycles)
          .slice(0, MOST_STEPS)
          .map((step) => (
            <li key={`${step.index} ${step.spent}`}>
              <button type="button" onClick={() => selectLine(lineOf(run, step.index).line)}>
                <b class="figure">{decimal(step.cycles)}</b>
                <span>
                  line {lineOf(run, step.index).line}, <code>{lineOf(run, step.index).text.split(" ")[0]}</code>:{" "}
                  {SPENT[step.spent]}
                </span>
              </button>
              <ModelLink entry={entryBehind(lineOf(run, step.index), step.spent)} line={lineOf(run, step.index).line} />
            </li>
          ))}
      </ol>
      <h3>Lower bounds</h3>
      <Bounds {...run} />
      <h3>Reading this view</h3>
      <p class="hint">
        {!run.machine.engine &&
          "In the machine each box is one instruction, numbered by its source line; it runs down a unit as its latency passes. "}
        In the timeline each row is one instruction and each column one cycle. The lanes below it show how much of each
        unit and buffer is in use, in colour when all of it is.
      </p>
    </>
  );
}

function activity(row: TimelineRow, now: number, units: string[]): string {
  const on = units.length > 0 ? ` on ${units.join(" and ")}` : "";
  if (row.stages) {
    const stage = row.stages.find(({ start, end }) => start <= now && now < end);
    if (!stage) return now < row.dispatched ? "has not started" : "is done";
    const progress =
      stage.end > stage.start + 1 ? `: cycle ${now - stage.start + 1} of ${stage.end - stage.start}` : "";
    return `is in ${stage.label} (${stage.name})${stage.tone === "executing" ? on : ""}${progress}`;
  }
  if (now < row.dispatched) return "has not reached the issue point yet";
  if (now === row.issued) return `issues${on}`;
  if (now === row.dispatched) return "is dispatched";
  if (now < row.executed) return `executes${on}: cycle ${now - row.issued + 1} of ${row.executed - row.issued}`;
  if (now === row.executed) return "has its result ready";
  return now === row.retired ? "retires" : "has retired";
}

export function InstructionSelection({
  run,
  value: { instruction: row, chain, units, holders },
}: {
  run: Overview;
  value: Inspection;
}) {
  const now = cycle.value;
  const line = lineOf(run, row.row);
  const wait = row.waits.find((wait) => wait.start <= now && now < wait.end);

  const stages = run.machine.out_of_order
    ? { dispatched: row.dispatched, issued: row.issued, finished: row.executed, retired: row.retired }
    : { issued: row.issued, finished: row.executed };
  return (
    <>
      <Subject code={line.text}>
        line {line.line}, {run.report.pass ? `instruction ${row.row + 1}` : `iteration ${row.iteration}`}
      </Subject>
      <Reason cause={wait?.cause}>
        {wait ? wait.text : `In cycle ${now} it ${activity(row, now, units)}.`}
        {holders.length > 0 && (
          <span class="hint">
            Held now by line {[...new Set(holders.map((held) => lineOf(run, held).line))].join(", ")}.
          </span>
        )}
      </Reason>
      <Chain links={chain} isWaiting={wait !== undefined} />
      <h3>Cycles</h3>
      <p class="stages">
        {(row.steps ?? Object.entries(stages)).map(([name, at]) => (
          <button type="button" key={name} onClick={() => select(row.row, at)}>
            {name} <b>{at}</b>
          </button>
        ))}
      </p>
      <ol class="links">
        {row.waits.map((other) => (
          <li key={other.start}>
            <button type="button" aria-current={other === wait} onClick={() => select(row.row, other.start)}>
              <Swatch cause={other.cause} />
              <span>{other.text}</span>
            </button>
            <ModelLink entry={other.entry} line={lineOf(run, other.blocker).line} />
          </li>
        ))}
      </ol>
      <h3>Timing</h3>
      <Timing line={line} />
      <Misses run={run} line={line} />
    </>
  );
}
