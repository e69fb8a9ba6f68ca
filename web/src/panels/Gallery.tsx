import type { Example } from "../../generated/types";
import { catalogueEntry, site, targetOf } from "../site";
import { restart } from "../state/playback";
import { openExample, target } from "../state/scenario";
import { selectedRow } from "../state/selection";
import { Dialog } from "./Dialog";

function open(example: Example): void {
  selectedRow.value = undefined;
  openExample(example);
  restart();
}

export function Gallery() {
  const face = (
    <>
      Examples <span class="caret" />
    </>
  );
  return (
    <Dialog title="Examples" button={face} shortcut="E">
      {(close) => (
        <div class="gallery">
          {site.examples
            .filter((example) => targetOf(example.model) === target.value)
            .map((example, at) => (
              <button
                type="button"
                key={example.title}
                autofocus={at === 0}
                onClick={() => {
                  open(example);
                  close();
                }}
              >
                <b>{example.title}</b>
                <span class="hint">{catalogueEntry(example.model)?.title}</span>
                <span>{example.about}</span>
              </button>
            ))}
          <p class="hint">An example replaces the source. Undo in the editor brings yours back.</p>
        </div>
      )}
    </Dialog>
  );
}
