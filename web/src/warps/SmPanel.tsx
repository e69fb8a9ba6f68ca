import { signal } from "@preact/signals";
import { kernel, setup } from "../state/scenario";
import { Buffers } from "./Buffers";
import { Latency } from "./Latency";
import { SmDiagram } from "./SmDiagram";
import { Tables } from "./Tables";
import { Throughput } from "./Throughput";

const TABS = ["Multiprocessor", "Latency by line", "Warps needed", "Tables", "Buffers"] as const;
const tab = signal<(typeof TABS)[number]>("Multiprocessor");

function Content() {
  const [run, form] = [kernel.value, setup.value];
  if (tab.value === "Multiprocessor") return <SmDiagram />;
  return (
    // The tables are how a bad setting is mended, so they never look stale.
    <section class={tab.value === "Tables" ? "panel-body current" : "panel-body"} tabIndex={0} aria-label={tab.value}>
      {tab.value === "Tables" && form && <Tables form={form} />}
      {tab.value === "Latency by line" && run && <Latency run={run} />}
      {tab.value === "Warps needed" && run && <Throughput run={run} />}
      {tab.value === "Buffers" && run && <Buffers run={run} />}
    </section>
  );
}

export function SmPanel() {
  const skipped = setup.value?.not_modelled.length ?? 0;
  return (
    <section class="panel machine sm result" aria-label="Machine">
      <div class="panel-head">
        <nav class="tabs" aria-label="Views of the kernel">
          {TABS.map((name) => (
            <button type="button" key={name} aria-pressed={tab.value === name} onClick={() => (tab.value = name)}>
              {name}
            </button>
          ))}
        </nav>
        <span class="stall hint">
          One SM of {setup.value?.title}
          {skipped > 0 && `; Tables lists ${skipped} options that are not modelled`}
        </span>
      </div>
      <Content />
    </section>
  );
}
