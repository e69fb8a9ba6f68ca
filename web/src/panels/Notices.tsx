import { Message } from "../controls/Message";
import { capitalised } from "../format";
import { catalogueEntry, listedHash } from "../site";
import { failure } from "../state/notice";
import { stoppage, supervisors } from "../state/recovery";
import { modelHashes } from "../state/results";
import { listed, open, scenario, withModel } from "../state/work";

function ChangedModel() {
  const { model, model_hash } = scenario.value;
  const [entry, hashes] = [catalogueEntry(model), modelHashes.value];
  if (!entry || !model_hash || model_hash === listedHash(model) || hashes?.wanted !== model_hash) return null;
  const isOriginal = hashes.used === model_hash;
  return (
    <p class="notice" role="status">
      <span>
        The model of {entry.title} has changed since this was made.{" "}
        {isOriginal ? "You see the original, so the answer is the same." : "You see today's, so the answer may differ."}
      </span>
      <button type="button" onClick={() => open(withModel(listed(entry), entry))}>
        {isOriginal ? "Use today's model" : "Go on with today's"}
      </button>
    </p>
  );
}

function Recovery() {
  const stopped = stoppage.value?.of === scenario.value ? stoppage.value : undefined;
  const slow = supervisors.value.find(({ slowCall }) => slowCall.value);
  return (
    <>
      {stopped && (
        <p class={stopped.retry ? "notice failure" : "notice"} role="alert">
          <span>{stopped.text}</span>
          <button type="button" onClick={stopped.retry ?? (() => (stoppage.value = undefined))}>
            {stopped.retry ? "Try again" : "Dismiss"}
          </button>
        </p>
      )}
      <div aria-live="polite">
        {slow && (
          <p class="notice">
            <span>{capitalised(slow.name)} is still working…</span>
            <button type="button" onClick={() => slow.stop({ reason: "was stopped", isAccident: false })}>
              Stop
            </button>
          </p>
        )}
      </div>
    </>
  );
}

export function Notices() {
  return (
    <div class="notices">
      {failure.value && (
        <p class="notice failure" role="alert">
          <Message text={failure.value} />
          <button type="button" onClick={() => (failure.value = undefined)}>
            Dismiss
          </button>
        </p>
      )}
      <Recovery />
      <ChangedModel />
    </div>
  );
}
