import "./styles/theme.css";
import "./styles/base.css";
import "./styles/panels.css";
import "./styles/editor.css";
import "./styles/machine.css";
import "./styles/timeline.css";

import { computed } from "@preact/signals";
import { render } from "preact";
import { SourcePanel } from "./editor/SourcePanel";
import { listenToKeys } from "./keys";
import { MachinePanel } from "./machine/MachinePanel";
import { Header } from "./panels/Header";
import { Inspector } from "./panels/Inspector";
import { Transport } from "./panels/Transport";
import { Verdict } from "./panels/Verdict";
import { result } from "./state/scenario";
import { TimelinePanel } from "./timeline/TimelinePanel";

const freshness = computed(() => (result.value?.diagnostics.length ? "stale" : ""));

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
        <MachinePanel />
        <TimelinePanel />
      </div>
    </main>
    <Transport />
  </div>,
  document.body,
);
listenToKeys();
