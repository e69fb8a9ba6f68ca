import "./styles/theme.css";
import "./styles/base.css";
import "./styles/panels.css";
import "./styles/editor.css";
import "./styles/machine.css";
import "./styles/timeline.css";
import "./styles/warps.css";

import { computed } from "@preact/signals";
import { render } from "preact";
import { SourcePanel } from "./editor/SourcePanel";
import { listenToKeys } from "./keys";
import { MachinePanel } from "./machine/MachinePanel";
import { Header } from "./panels/Header";
import { Inspector } from "./panels/Inspector";
import { Transport } from "./panels/Transport";
import { Verdict } from "./panels/Verdict";
import { listenToDrops } from "./state/files";
import { result, target } from "./state/scenario";
import { TimelinePanel } from "./timeline/TimelinePanel";
import { LaunchPanel } from "./warps/LaunchPanel";
import { SmPanel } from "./warps/SmPanel";

const freshness = computed(() => (result.value?.diagnostics.length ? "stale" : ""));

function Machine() {
  if (target.value !== "ptx") return <MachinePanel />;
  return (
    <>
      <LaunchPanel />
      <SmPanel />
    </>
  );
}

render(
  <div class="app">
    <Header />
    <main class={freshness}>
      <div class="column side">
        <SourcePanel />
        <Inspector />
      </div>
      <div class="column">
        <Verdict />
        <Machine />
        <TimelinePanel />
      </div>
    </main>
    <Transport />
  </div>,
  document.body,
);
listenToKeys();
listenToDrops();
