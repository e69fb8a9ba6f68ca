import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { useAttempt } from "../controls/attempt";
import { FileButton } from "../controls/FileButton";
import { moment } from "../format";
import { download, readText } from "../text-files";
import { exportKeys, importKeys } from "./keys";
import { listSessions, type OwnSession, remove, rename, sessionLink, sessions } from "./sessions";

export const TITLE_LENGTH = 200;

type Attempt = ReturnType<typeof useAttempt>["attempt"];

function Row({ session, attempt }: { session: OwnSession; attempt: Attempt }) {
  const mode = useSignal<"renaming" | "deleting">();
  const title = session.title ?? "Untitled";
  const cancel = (
    <button type="button" onClick={() => (mode.value = undefined)}>
      Cancel
    </button>
  );
  if (mode.value === "renaming") {
    const submit = (event: Event & { currentTarget: HTMLFormElement }) => {
      event.preventDefault();
      const wanted = String(new FormData(event.currentTarget).get("title"));
      void attempt("It was not renamed", () => rename(session, wanted).then(() => (mode.value = undefined)));
    };
    return (
      <form class="row" onSubmit={submit}>
        <input
          name="title"
          aria-label="New title"
          maxLength={TITLE_LENGTH}
          defaultValue={session.title ?? ""}
          ref={select}
        />
        <button type="submit">Rename</button>
        {cancel}
      </form>
    );
  }
  if (mode.value === "deleting") {
    return (
      <div class="row">
        <span>
          Delete <b>{title}</b>? Its link will stop working for everyone.
        </span>
        <button type="button" class="danger" onClick={() => attempt("It was not deleted", () => remove(session))}>
          Delete for good
        </button>
        {cancel}
      </div>
    );
  }
  const facts = [
    moment(session.saved_at),
    session.revision > 1 && `revision ${session.revision}`,
    session.forked_from && "a fork",
  ];
  return (
    <div class="row">
      <div>
        <a href={sessionLink(session.id)}>{title}</a> <span class="hint">{facts.filter(Boolean).join(" · ")}</span>
        <p class="hint">{session.verdict}</p>
      </div>
      <button type="button" onClick={() => (mode.value = "renaming")}>
        Rename
      </button>
      <button type="button" onClick={() => (mode.value = "deleting")}>
        Delete
      </button>
    </div>
  );
}

function select(input: HTMLInputElement | null): void {
  input?.select();
}

export function SessionList() {
  const { attempt, alert } = useAttempt();
  useEffect(() => void attempt("Your sessions cannot be listed", listSessions), []);
  const takeKey = (file: File) =>
    attempt("The key was not imported", () => readText(file).then(importKeys).then(listSessions));
  return (
    <>
      <h3>Your sessions</h3>
      {sessions.value?.length === 0 && <p class="hint">None yet.</p>}
      <ul class="sessions" aria-label="Your sessions">
        {sessions.value?.map((session) => (
          <li key={session.id}>
            <Row session={session} attempt={attempt} />
          </li>
        ))}
      </ul>
      {alert}
      <div class="row">
        <span class="hint">Only a key in this browser can manage them. Export it to keep it safe.</span>
        <button type="button" onClick={() => download("pipescope-key.txt", exportKeys())}>
          Export key
        </button>
        <FileButton label="Import key…" onPick={takeKey} />
      </div>
    </>
  );
}
