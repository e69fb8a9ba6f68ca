// What is seldom done with a lesson: printing it, editing it and starting over.

import { Action } from "../controls/Action";
import { useAttempt } from "../controls/attempt";
import { Dialog } from "../controls/Dialog";
import { edit } from "./opening";
import { reading } from "./reading";
import { startOver } from "./state";

export function PrintChoices({ close }: { close: () => void }) {
  const { attempt, alert, busy } = useAttempt();
  const print = (withAnswers: boolean) =>
    attempt("It cannot be printed", async () => {
      const { prepareWorksheet } = await import("./Worksheet");
      await prepareWorksheet(withAnswers);
      close();
      window.print();
    });
  return (
    <>
      <div class="row">
        <span class="hint">Print it as a worksheet.</span>
        <button type="button" disabled={busy} onClick={() => print(false)}>
          Without answers
        </button>
        <button type="button" disabled={busy} onClick={() => print(true)}>
          With answers
        </button>
      </div>
      {alert}
    </>
  );
}

export function More() {
  return (
    <Dialog title="This lesson" button="More">
      {(close) => (
        <div class="rows">
          <PrintChoices close={close} />
          <Action label={reading.value?.draft ? "Edit" : "Edit a copy"} act={() => [close(), edit()]}>
            Change its text, code and questions.
          </Action>
          <Action label="Start over" act={() => [close(), startOver()]}>
            Forget your answers to it.
          </Action>
        </div>
      )}
    </Dialog>
  );
}
