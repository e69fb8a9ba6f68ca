// The editor of a lesson's Markdown.

import { computed, useSignalEffect } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { Panel } from "../../controls/Panel";
import { Problems } from "../../controls/Problems";
import { underline } from "../../editor/common";
import { count } from "../../format";
import { closeLesson } from "../opening";
import { amend } from "../reading";
import { goToStep, ownText, stepNumber, unreadable } from "../state";
import { checked } from "./checking";
import { Tools } from "./Tools";
import { goTo, useDraft, view } from "./text";

/** Undefined while the text is being checked. */
const problems = computed(() => {
  if (unreadable.value.length > 0) return unreadable.value;
  return checked.value?.text === ownText.value ? checked.value?.problems : undefined;
});

export function Author() {
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => host.current?.append(view.dom), []);
  useDraft();
  useSignalEffect(() => underline(view, problems.value ?? []));
  const found = problems.value;
  const tryIt = () => [amend({ isEditing: false }), goToStep(stepNumber.value)];
  const status = (
    <span role="status">
      {!found ? "Checking…" : found.length > 0 ? count(found.length, "mistake") : "Every step runs"}
    </span>
  );
  const tools = (
    <>
      <button type="button" onClick={tryIt}>
        Try it as a student
      </button>
      <button type="button" title="The draft is kept, under Learn" onClick={closeLesson}>
        Close
      </button>
    </>
  );
  return (
    <Panel name="Lesson editor" title="Your lesson" class="author" hint={status} tools={tools}>
      <Tools />
      <div class="editor" ref={host} />
      <Problems problems={found ?? []} goTo={(span) => [goTo(span), view.focus()]} />
    </Panel>
  );
}
