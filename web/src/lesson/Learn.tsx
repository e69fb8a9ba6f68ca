// The way in: the built-in lessons, the user's own, and the glossary.

import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Term } from "../../generated/types";
import { Confirmed } from "../controls/inputs";
import { count, moment } from "../format";
import { Dialog } from "../panels/Dialog";
import { Tabs } from "../panels/Tabs";
import { RoomEntrance } from "../room/RoomEntrance";
import { FileButton, useAttempt } from "../share/parts";
import { site } from "../site";
import { readFile } from "../state/files";
import { newDraft, openBuiltIn, openDraft } from "./opening";
import { reading } from "./reading";
import { type Draft, keepDraft, progressOf, storedDrafts } from "./stored";
import { Definition, glossary } from "./Term";

function Course({ close }: { close: () => void }) {
  return (
    <div class="rows">
      <div class="cards">
        {site.lessons.map(({ name, title, about, steps }, at) => {
          const { done } = progressOf(name);
          return (
            <button type="button" key={name} autofocus={at === 0} onClick={() => [close(), openBuiltIn(name)]}>
              <b>
                {at + 1}. {title}
              </b>
              <span class="hint">
                {done >= steps ? "✓ done" : done > 0 ? `${done} of ${steps}` : count(steps, "step")}
              </span>
              <p class="hint">{about}</p>
            </button>
          );
        })}
      </div>
      <p class="hint">Your own work returns when you close a lesson. Your progress is kept in this browser.</p>
    </div>
  );
}

function DraftRow({ draft: { id, title, editedAt }, close }: { draft: Draft & { id: string }; close: () => void }) {
  return (
    <li class="row">
      <span>
        <b>{title}</b> <span class="hint">{moment(editedAt)}</span>
      </span>
      <button type="button" onClick={() => [close(), openDraft(id)]}>
        Edit
      </button>
      <Confirmed warning="Delete for good" disabled={reading.value?.draft === id} act={() => keepDraft(id, undefined)}>
        Delete
      </Confirmed>
    </li>
  );
}

function Write({ close }: { close: () => void }) {
  const [{ attempt, alert }, drafts] = [useAttempt(), storedDrafts()];
  const begin = (text: () => Promise<string>, title: string) =>
    attempt("It was not opened", async () => {
      newDraft(await text(), title);
      close();
    });
  const template = async () => (await import("./author/insert")).firstText();
  return (
    <div class="rows">
      <div class="row">
        <span>A lesson is a Markdown file. A new one starts with the code and machine on your screen.</span>
        <FileButton label="Open a file…" onPick={(file) => begin(() => readFile(file), file.name)} />
        <button type="button" class="primary" onClick={() => begin(template, "My lesson")}>
          New lesson
        </button>
      </div>
      <p class="hint">To build on another lesson, open it and choose More, then Edit a copy.</p>
      {alert}
      <h3>Your drafts</h3>
      {drafts.length === 0 && <p class="hint">None yet. This browser keeps each as you type.</p>}
      <ul class="sessions" aria-label="Your drafts">
        {drafts.map((draft) => (
          <DraftRow key={draft.id} draft={draft} close={close} />
        ))}
      </ul>
    </div>
  );
}

function Glossary() {
  const [terms, search] = [useSignal<Term[]>([]), useSignal("")];
  useEffect(() => void glossary().then((all) => (terms.value = all)), []);
  const has = (text: string) => text.toLowerCase().includes(search.value.trim().toLowerCase());
  const found = terms.value.filter(({ name, definition }) => has(name) || has(definition));
  return (
    <div class="rows">
      <input
        type="search"
        aria-label="Search the glossary"
        placeholder="Search"
        onInput={(event) => (search.value = event.currentTarget.value)}
      />
      <div class="rows glossary" tabIndex={0}>
        {found
          .toSorted((a, b) => Number(has(b.name)) - Number(has(a.name)))
          .map((term) => (
            <Definition key={term.name} term={term} />
          ))}
      </div>
    </div>
  );
}

function Teach({ close }: { close: () => void }) {
  return (
    <div class="rows">
      <RoomEntrance close={close} />
    </div>
  );
}

const TABS = { Lessons: Course, "Write a lesson": Write, "Live room": Teach, Glossary };

function Contents({ close }: { close: () => void }) {
  const shown = useSignal<keyof typeof TABS>("Lessons");
  const Tab = TABS[shown.value];
  return (
    <div class="rows learn">
      <Tabs
        label="Learn"
        names={Object.keys(TABS) as (keyof typeof TABS)[]}
        shown={shown.value}
        onPick={(name) => (shown.value = name)}
      />
      <Tab close={close} />
    </div>
  );
}

export function LearnDialog() {
  return (
    <Dialog title="Learn" button="Learn" class="inviting" shortcut="N" isWide>
      {(close) => <Contents close={close} />}
    </Dialog>
  );
}
