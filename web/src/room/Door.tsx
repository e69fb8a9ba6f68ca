import { batch } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { useAttempt } from "../controls/attempt";
import { ROOT } from "../server";
import { setAddress } from "../state/history";
import { door, membership } from "./membership";
import { join, lastNickname, roomWithCode } from "./seats";

function shut(): void {
  door.value = undefined;
  if (location.pathname.endsWith("/join")) setAddress(ROOT);
}

export function Door() {
  const [form, { attempt, alert, busy }] = [useRef<HTMLFormElement>(null), useAttempt()];
  useEffect(() => form.current?.querySelector("input")?.focus(), []);
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const field = (name: string) => String(new FormData(form.current ?? undefined).get(name)).trim();
    void attempt("You have not joined", async () => {
      const seat = await join(door.value?.id ?? (await roomWithCode(field("code"))), field("nickname"));
      batch(() => {
        membership.value = seat;
        shut();
      });
    });
  };
  return (
    <form ref={form} class="panel door roomy" aria-label="Join a room" onSubmit={submit}>
      <h2>Join a room</h2>
      {!door.value?.id && (
        <label>
          Code
          <input
            name="code"
            class="room-code"
            required
            pattern=".*\w.*"
            autocomplete="off"
            autocapitalize="characters"
            spellcheck={false}
          />
        </label>
      )}
      <label>
        Nickname
        <input name="nickname" required autocomplete="off" defaultValue={lastNickname()} />
      </label>
      <p class="hint">Only the teacher sees your nickname and your answers. You need no account.</p>
      {alert}
      <button type="submit" class="primary" disabled={busy}>
        Join
      </button>
      <button type="button" onClick={shut}>
        Cancel
      </button>
    </form>
  );
}
