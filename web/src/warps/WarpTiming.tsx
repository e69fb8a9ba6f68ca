import type { GpuLine } from "../../generated/types";
import { count, decimal } from "../format";

/** What the model says of one PTX instruction, and what the run saw of it. */
export function WarpTiming({ line }: { line: GpuLine }) {
  const [least, most] = [line.latencies[0]?.[0], line.latencies.at(-1)?.[0]];
  const access = [
    line.passes > 0 && `${decimal(line.passes)} passes`,
    line.requests > 0 && `${decimal(line.requests)} requests`,
  ];
  return (
    <dl class="facts timing">
      <dt>Unit</dt>
      <dd>
        {line.units}
        {line.units !== "MEM" && `, latency ${line.latency}, interval ${line.interval} `}
        {line.entry && <code>({line.entry})</code>}
        {access.filter(Boolean).map((text) => `, ${text} on average`)}
      </dd>
      <dt>Observed</dt>
      <dd>{least === most ? least : `${least} to ${most}`} cycles from issue to write-back</dd>
      <dt>Issued</dt>
      <dd>
        {count(line.issues, "time")}, with {Math.round(line.lanes)} lanes on average
      </dd>
      <dt>Waited for</dt>
      <dd>
        {count(line.hidden, "cycle")} hidden, {line.exposed.toLocaleString("en")} exposed
      </dd>
    </dl>
  );
}
