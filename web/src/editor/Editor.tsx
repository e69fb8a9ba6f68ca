import { isolateHistory } from "@codemirror/commands";
import { Compartment, Transaction } from "@codemirror/state";
import { EditorView, placeholder } from "@codemirror/view";
import { effect, signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Fix, Span } from "../../generated/types";
import { pointedLine } from "../lesson/reading";
import { sideTab } from "../model/state";
import { runOnFittingModel } from "../state/fitting";
import { playing } from "../state/playback";
import { result } from "../state/results";
import { chain } from "../state/selection";
import { takeover } from "../state/takeover";
import { change, scenario, setOption, target, unsetOptions } from "../state/work";
import { annotations, inspectLine, showChain, showCosts } from "./annotations";
import { basics, range, underline } from "./common";
import { language } from "./language";
import { marksAfterEdit } from "./markedLines";
import { lineNotes } from "./notes";
import { afterEdit, noteSelection } from "./selectedLines";

/** Counts edits, since even one that leaves the text as it was drops the marks on it. */
const edits = signal(0);

const syntax = new Compartment();

const view = new EditorView({
  doc: scenario.peek().source,
  extensions: [
    basics("Assembly source", [
      { key: "Mod-Enter", run: (editor) => inspectLine(editor, editor.state.selection.main.head) },
    ]),
    syntax.of([]),
    annotations,

    placeholder("Paste assembly, a compiler's or disassembler's listing, or PTX"),
    EditorView.updateListener.of((update) => {
      const { docChanged, state } = update;
      noteSelection(update);
      if (!docChanged) return;
      // A saved source may have other line ends than the editor's, which is no change.
      const { source, region, set } = scenario.peek();
      if (state.toText(source).eq(state.doc)) queueMicrotask(() => edits.value++);
      else
        change({ source: state.doc.toString(), region: afterEdit(region, update), set: marksAfterEdit(set, update) });
    }),
  ],
});

export function goTo(span: Span): void {
  const { from, to } = range(view.state.doc, span);
  view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
  sideTab.value = "Source";
  // Once it is in sight again.
  requestAnimationFrame(() => view.focus());
}

export function applyFix(fix: Fix, span: Span | null): void {
  if (fix.kind === "set") setOption(fix.parameter, fix.value);
  else if (fix.kind === "unset") unsetOptions([fix.parameter]);
  else if (fix.kind === "target") void runOnFittingModel(fix.target);
  else if (span) view.dispatch({ changes: { ...range(view.state.doc, span), insert: fix.text } });
}

// An example replaces the text as one edit, so that undo brings the user's own back.
effect(() => {
  const { source } = scenario.value;
  if (view.state.toText(source).eq(view.state.doc)) return;
  const changes = { from: 0, to: view.state.doc.length, insert: source };
  const annotations = [isolateHistory.of("full"), Transaction.addToHistory.of(view.dom.isConnected)];
  view.dispatch({ changes, annotations, effects: EditorView.scrollIntoView(0) });
});

effect(() => view.dispatch({ effects: syntax.reconfigure(language(target.value)) }));

let shownRegion: string | undefined;

effect(() => {
  const [latest, ran, { doc }] = [result.value, lineNotes.value, view.state, edits.value];
  if (!latest || !view.state.toText(latest.source).eq(doc)) return;
  underline(view, latest.diagnostics);
  if (!ran || latest.diagnostics.length > 0) return;
  view.dispatch({ effects: showCosts(doc, ran.notes) });
  // A paste leaves the cursor at the end of a file, far from the loop in it.
  const { from, top } = view.lineBlockAt(doc.line(ran.notes[0]?.line ?? 1).from);
  const below = top - view.scrollDOM.scrollTop;
  if (ran.region !== shownRegion && (below < 0 || below > view.scrollDOM.clientHeight - 20)) {
    view.dispatch({ effects: EditorView.scrollIntoView(from, { y: "start", yMargin: 70 }) });
  }
  shownRegion = ran.region;
});

effect(() => {
  const [selected, pointed] = [takeover.value?.lines ?? chain.value.map((link) => link.line), pointedLine.value];
  view.dispatch({ effects: showChain(view.state.doc, selected.length === 0 && pointed ? [pointed] : selected) });
});

effect(() => {
  const [line, { doc }] = [result.value && pointedLine.value, view.state];
  // Scrolling into view would move a narrow page too, away from the lesson's text.
  if (line && line <= doc.lines) view.scrollDOM.scrollTop = view.lineBlockAt(doc.line(line).from).top - 70;
});

effect(() => {
  const [line = 0] = takeover.value?.lines ?? (playing.value ? [] : chain.value.map((link) => link.line));
  if (line < 1 || line > view.state.doc.lines || view.hasFocus) return;
  const { top } = view.lineBlockAt(view.state.doc.line(line).from);
  const { scrollTop, clientHeight } = view.scrollDOM;
  // Only the editor scrolls, not a narrow page around it.
  if (top < scrollTop || top > scrollTop + clientHeight - 20) view.scrollDOM.scrollTop = top - clientHeight / 2;
});

export function Editor({ hidden }: { hidden: boolean }) {
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => host.current?.append(view.dom), []);
  return <div class="editor" hidden={hidden} ref={host} />;
}
