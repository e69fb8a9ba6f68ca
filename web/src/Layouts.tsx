// The panels as the whole page, and as the compact view for slides.

import { computed, signal } from "@preact/signals";
import { CompactComparison } from "./compare/Compare";
import { baseline } from "./compare/state";
import { Tabs } from "./controls/Tabs";
import { SourcePanel } from "./editor/SourcePanel";
import { ItineraryDialog } from "./itinerary/Itinerary";
import { Cover } from "./lesson/Cover";
import { LessonColumn } from "./lesson/LessonColumn";
import { pointedPanel } from "./lesson/Pointer";
import { reading } from "./lesson/reading";
import { isCovered, isEditing } from "./lesson/state";
import { Header } from "./panels/Header";
import { Inspector } from "./panels/Inspector";
import { Notices } from "./panels/Notices";
import { Transport } from "./panels/Transport";
import { Verdict } from "./panels/Verdict";
import { RoomBarSlot, RoomResultSlot } from "./room/slots";
import { ROOT } from "./server";
import { opening } from "./site";
import { isStale } from "./state/results";
import { page } from "./state/view";
import { work } from "./state/work";
import { TimelinePanel } from "./timeline/TimelinePanel";
import { Machine, shownView } from "./views";

const freshness = computed(() => (isStale.value ? "stale" : ""));
const lessonMode = computed(() => reading.value && (isEditing.value ? "editing" : "reading"));

export function WholePage() {
  const { Side, Main, Foot } = shownView.value;
  return (
    <div class="app">
      <Header />
      <div class="bars">
        <RoomBarSlot />
        <Notices />
      </div>
      <main
        class={freshness}
        data-lesson={lessonMode.value}
        data-covered={isCovered.value || undefined}
        data-point={pointedPanel.value}
      >
        {lessonMode.value && <LessonColumn />}
        {isCovered.value ? (
          <Cover />
        ) : (
          <>
            <div class="column side">
              <RoomResultSlot />
              <SourcePanel withModel />
              {Side && <Side />}
            </div>
            <div class="column">
              <Main />
            </div>
          </>
        )}
      </main>
      {Foot && !isCovered.value ? <Foot /> : <footer class="transport" />}
      <ItineraryDialog />
    </div>
  );
}

const PANELS = { Timeline: TimelinePanel, Machine, Source: SourcePanel };
const shown = signal<keyof typeof PANELS>("Timeline");

export function Embedded() {
  const Panel = PANELS[shown.value];
  const isComparison = page.value === "compare" && baseline.value !== undefined;
  const whole = opening && "session" in opening ? `${ROOT}s/${opening.session.id}` : ROOT + location.hash;
  return (
    <div class="app embedded">
      <header>
        {!isComparison && (
          <Tabs
            label="Panels"
            names={Object.keys(PANELS) as (keyof typeof PANELS)[]}
            shown={shown.value}
            onPick={(name) => (shown.value = name)}
          />
        )}
        <h1>{[work.value.title, work.value.machine.title].filter(Boolean).join(" · ")}</h1>
        <a class="tools" href={whole} target="_blank" rel="noopener">
          Open in Pipescope
        </a>
      </header>
      <Notices />
      <main class={freshness}>
        {isComparison ? (
          <CompactComparison />
        ) : (
          <>
            <Verdict />
            <Panel />
            <Inspector />
          </>
        )}
      </main>
      {isComparison ? <footer class="transport" /> : <Transport />}
      <ItineraryDialog />
    </div>
  );
}
