// The Schedule view's verdict.

import type { Diagnostic } from "../../generated/types";
import { Failure } from "../controls/Message";
import { Sentence } from "../controls/Sentence";
import { block, search, searching } from "./state";

export function Refusal({ problems }: { problems: Diagnostic[] }) {
  return (
    <div>
      {problems.slice(0, 2).map(({ message, span }) => (
        <Failure key={message} text={span ? `Line ${span.line}: ${message}` : message} />
      ))}
    </div>
  );
}

/** What the passes have made of the source. */
export function Rewriting() {
  const { is_rewritten, unroll } = block.value ?? {};
  if (!is_rewritten) return null;
  return (
    <p class="remark">
      {unroll && (
        <>
          Unrolled {unroll.factor} times. <b>{unroll.trip_count.text}</b> {unroll.notes.join(" ")}{" "}
        </>
      )}
      <span class="note">
        Line numbers here are those of the code after {unroll ? "unrolling" : "SDWA"}, not the editor's.
      </span>
    </p>
  );
}

function Progress() {
  const state = search.value;
  if (!searching.value) {
    return (
      <p class="hint">
        {state?.proof.is_done === false && "The search was cancelled. "}
        {state?.proof.text}
      </p>
    );
  }
  return (
    <p class="running">
      <progress aria-label="Budget spent" value={state?.proof.is_done ? undefined : (state?.proof.spent ?? 0)} />
      {state?.proof.is_done ? "Finding what the facts about memory are worth" : "Searching for a better order"}
      <button type="button" onClick={() => (searching.value = false)}>
        Cancel
      </button>
    </p>
  );
}

/** `ofSource` is for panels that number lines as the editor does, whatever was rewritten. */
export function SearchSummary({ ofSource }: { ofSource?: boolean }) {
  return (
    <div>
      <Sentence verdict={search.value?.best.verdict} />
      <Progress />
      {!ofSource && <Rewriting />}
      {search.value?.worths.map(({ promise, text }) => (
        <p key={promise} class="remark">
          {text}
        </p>
      ))}
    </div>
  );
}
