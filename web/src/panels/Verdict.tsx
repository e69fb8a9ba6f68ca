import type { Bound, Report } from "../../generated/types";
import { count, decimal } from "../format";
import { overview, result } from "../state/scenario";

function Bounds({ report }: { report: Report }) {
  const { issue_width, resource, chain } = report.bounds;
  const rows: [string, Bound, boolean][] = [
    ["Issue width", issue_width, report.limit === "issue_width"],
    ["Busiest resource", resource, report.limit === "resource"],
    ["Longest chain", chain, report.limit === "chain"],
  ];
  return (
    <table class="bounds">
      <caption>Lower bounds, cycles per iteration</caption>
      <tbody>
        {rows.map(([name, bound, limits]) => (
          <tr key={name} class={limits ? "limit" : ""} title={bound.by}>
            <th scope="row">{name}</th>
            <td>
              <span class="meter" style={{ "--share": bound.cycles / report.cycles_per_iteration }} />
            </td>
            <td class="figure">{bound.cycles.toFixed(2)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Verdict() {
  const run = overview.value;
  const stale = (result.value?.diagnostics.length ?? 0) > 0;
  if (!run)
    return <section class="panel verdict">{stale ? "Nothing to show until the source runs." : "Loading…"}</section>;
  const { report, machine } = run;
  const [, figure, rest] = /^(.*?cycles per iteration)(.*)$/.exec(report.verdict) ?? [];
  const loopBuffer = `${report.fits_loop_buffer ? "fits" : "does not fit"} the ${machine.parameters.LoopMicroOpBufferSize}-entry loop buffer`;
  const facts = [
    `${count(report.lines.length, "instruction")}, ${count(report.micro_ops_per_iteration, "micro-op")}`,
    `${decimal(report.lines.length / report.cycles_per_iteration)} instructions a cycle`,
    `${count(report.cycles, "cycle")} for ${count(report.iterations, "iteration")}`,
    ...(report.fits_loop_buffer === null ? [] : [loopBuffer]),
  ];
  return (
    <section class="panel verdict" aria-label="Verdict">
      <div>
        <p class="sentence" aria-live="polite">
          {stale && <span class="stale-mark">Stale: the last good run</span>}
          <strong>{figure}</strong>
          {rest}
        </p>
        <p class="hint">{facts.join(" · ")}</p>
        {report.notes.length > 0 && <p class="note">{report.notes.join(" ")}</p>}
      </div>
      <Bounds report={report} />
    </section>
  );
}
