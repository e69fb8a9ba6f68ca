import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { drawSelection, EditorView, keymap, lineNumbers, placeholder, tooltips } from "@codemirror/view";
import { effect } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Fix, Span } from "../../generated/types";
import { change, overview, result, scenario } from "../state/scenario";
import { chainLines } from "../state/selection";
import { annotations, inspectLine, showChain, showCosts } from "./annotations";
import { language } from "./language";

const view = new EditorView({
  doc: scenario.peek().source,
  extensions: [
    lineNumbers(),
    history(),
    drawSelection(),
    language,
    annotations,
    tooltips({ parent: document.body }),
    placeholder("Paste AArch64 assembly: a loop, or a whole file"),
    keymap.of([
      { key: "Mod-Enter", run: (editor) => inspectLine(editor, editor.state.selection.main.head) },
      { key: "Escape", run: leave },
      ...defaultKeymap,
      ...historyKeymap,
    ]),
    EditorView.contentAttributes.of({ "aria-label": "Assembly source", tabindex: "0" }),
    EditorView.updateListener.of((update) => {
      if (update.docChanged) change({ source: update.state.doc.toString() });
    }),
  ],
});

/** Gives the arrow keys and the space bar back to the transport. */
function leave(): boolean {
  view.contentDOM.blur();
  return true;
}

function range(doc: Text, span: Span): { from: number; to: number } {
  const line = doc.line(Math.min(span.line, doc.lines));
  return { from: Math.min(line.from + span.start, line.to), to: Math.min(line.from + span.end, line.to) };
}

export function goTo(span: Span): void {
  const { from, to } = range(view.state.doc, span);
  view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
  view.focus();
}

export function applyFix(fix: Fix, span: Span | null): void {
  if (fix.kind === "set") change({ set: { ...scenario.value.set, [fix.parameter]: fix.value } });
  else if (span) view.dispatch({ changes: { ...range(view.state.doc, span), insert: fix.text } });
}

// An example replaces the text as one edit, so that undo brings the user's own back.
effect(() => {
  const { source } = scenario.value;
  if (source === view.state.doc.toString()) return;
  const changes = { from: 0, to: view.state.doc.length, insert: source };
  view.dispatch({ changes, annotations: isolateHistory.of("full") });
});

let shownRegion: string | undefined;

effect(() => {
  const [latest, report, { doc }] = [result.value, overview.value?.report, view.state];
  if (latest?.source !== doc.toString()) return;
  const placed = latest.diagnostics.flatMap(({ span, message }) =>
    span ? [{ ...range(doc, span), severity: "error" as const, message }] : [],
  );
  view.dispatch(setDiagnostics(view.state, placed));
  if (!report || latest.diagnostics.length > 0) return;
  view.dispatch({ effects: showCosts(doc, report) });
  // A paste leaves the cursor at the end of a file, far from the loop in it.
  const isTyping = report.lines.some(
    ({ line }) => Math.abs(line - doc.lineAt(view.state.selection.main.head).number) < 2,
  );
  if (report.name !== shownRegion && !isTyping) {
    const top = doc.line(report.lines[0]?.line ?? 1).from;
    view.dispatch({ effects: EditorView.scrollIntoView(top, { y: "start", yMargin: 70 }) });
  }
  shownRegion = report.name;
});

effect(() => view.dispatch({ effects: showChain(view.state.doc, chainLines.value) }));

export function Editor() {
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => host.current?.append(view.dom), []);
  return <div class="editor" ref={host} />;
}
