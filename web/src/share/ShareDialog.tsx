import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { CopyField } from "../controls/copying";
import { count } from "../format";
import { Dialog } from "../panels/Dialog";
import { RoomEntrance } from "../room/RoomEntrance";
import { EMBEDDED_PAGE, HAS_SERVER, ROOT } from "../server";
import { openFile } from "../state/files";
import { cycle, playing } from "../state/playback";
import { change, scenario, work } from "../state/work";
import { download } from "../text-files";
import { hostModel } from "./hosting";
import { pack } from "./link";
import { FileButton, useAttempt } from "./parts";
import { asFile, portable } from "./portable";

/** Mail and chat programs may cut a longer link. */
const SAFE_LENGTH = 2_000;

/** The fragment of a link to the work as it is now. */
export function useFragment() {
  const [fragment, { attempt, alert }] = [useSignal(""), useAttempt()];
  useEffect(() => {
    playing.value = false;
    void attempt("There is no link", async () => (fragment.value = await pack(portable())));
  }, [scenario.value]);
  return { fragment: fragment.value, alert };
}

export function Embedding({ address }: { address: string }) {
  const markup = `<iframe src="${address}" title="Pipescope" width="900" height="480" style="border: 0"></iframe>`;
  return <CopyField label="Markup to embed" text={markup} />;
}

function Share({ close }: { close: () => void }) {
  const { fragment, alert: noLink } = useFragment();
  const { attempt, alert, busy } = useAttempt();
  const [link, { model, model_text }] = [`${ROOT}#${fragment}`, scenario.value];
  const host = async (text: string) => change({ model_hash: (await hostModel(model, text)).hash, model_text: null });
  const name = `${work.value.title ?? model}.pipescope.json`;
  return (
    <div class="rows">
      <h3>Link</h3>
      <p class="hint">
        It holds the code, the settings and this picture at cycle {cycle}. Nothing is stored on the server.
        {link.length > SAFE_LENGTH &&
          ` At ${count(link.length, "character")}, mail or chat may cut it: ${HAS_SERVER ? "Save gives a short one" : "send the file instead"}.`}
      </p>
      {noLink || <CopyField label="Link" text={fragment && link} autofocus />}
      {HAS_SERVER && model_text !== null && (
        <div class="row">
          <span class="hint">The link holds your model too. Hosting the model makes it shorter.</span>
          <button
            type="button"
            disabled={busy}
            onClick={() => attempt("The model was not hosted", () => host(model_text))}
          >
            Host the model
          </button>
        </div>
      )}
      <RoomEntrance close={close} />
      <h3>Slides and course pages</h3>
      <p class="hint">A compact view that readers can play and inspect.</p>
      <Embedding address={`${EMBEDDED_PAGE}#${fragment}`} />
      <h3>File</h3>
      <div class="row">
        <span class="hint">
          <code>pipescope run FILE</code> runs it. Dropping one on the page opens it.
        </span>
        <button
          type="button"
          onClick={() => attempt("There is no file", async () => download(name, await asFile(portable())))}
        >
          Download
        </button>
        <FileButton label="Open a file…" onPick={(file) => openFile(file).then(close)} />
      </div>
      {alert}
    </div>
  );
}

export function ShareDialog() {
  return (
    <Dialog title="Share" button="Share" shortcut="L" class="primary">
      {(close) => <Share close={close} />}
    </Dialog>
  );
}
