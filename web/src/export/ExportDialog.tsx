import "../styles/export.css";

import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { ExportFormat, ExportWindow } from "../../generated/types";
import { Action } from "../controls/Action";
import { useAttempt } from "../controls/attempt";
import { Dialog } from "../controls/Dialog";
import { Field, wholeNumber } from "../controls/Field";
import { Tabs } from "../controls/Tabs";
import { messageOf } from "../format";
import { simulator } from "../simulator/client";
import { isStale, result } from "../state/results";
import { page } from "../state/view";
import { work } from "../state/work";
import { download } from "../text-files";
import { viewport } from "../timeline/state";

/** Pixels of a PNG for each of the picture's own. */
const SHARPNESS = 2;
const PARTS = ["Default", "In sight", "Cycles"] as const;
type Part = (typeof PARTS)[number];

const FILES: { format: ExportFormat; name: string; extension: string; about: string }[] = [
  { format: "csv", name: "CSV", extension: "csv", about: "A line for each instruction, with its cycles and waits." },
  { format: "kanata", name: "Kanata", extension: "kanata", about: "A log for the Konata pipeline viewer." },
  {
    format: "perfetto",
    name: "Perfetto",
    extension: "perfetto.json",
    about: "A trace with a track for each unit. A microsecond is a cycle.",
  },
];

function inSight(): ExportWindow {
  const view = viewport.peek();
  const range = (start: number, length: number) => ({ start: Math.round(start), end: Math.ceil(start + length) });
  if (!view) return { cycles: null, rows: null };
  const cycles = range(view.camera.cycle, view.cycles);
  return {
    cycles: { ...cycles, end: Math.min(cycles.end, view.extent.cycles) },
    rows: range(view.camera.row, view.rows),
  };
}

const addressOf = (svg: string) => `data:image/svg+xml,${encodeURIComponent(svg)}`;

async function rasterised(svg: string): Promise<Blob> {
  const image = Object.assign(new Image(), { src: addressOf(svg) });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * SHARPNESS, image.height * SHARPNESS);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

function Export() {
  const part = useSignal<Part>("Default");
  const cycles = useSignal((!page.value && inSight().cycles) || { start: 0, end: 64 });
  const picture = useSignal<{ svg: string } | { problem: string }>();
  const { attempt, alert, busy } = useAttempt();
  const chosen =
    part.value === "In sight" ? inSight() : { cycles: part.value === "Cycles" ? cycles.value : null, rows: null };
  useEffect(() => {
    simulator.exportRun("svg", chosen).then(
      (svg) => (picture.value = { svg }),
      (error) => (picture.value = { problem: messageOf(error) }),
    );
  }, [part.value, cycles.value, result.value]);
  const { title, scenario } = work.value;
  // The other views have no timeline.
  const parts = PARTS.filter((name) => name !== "In sight" || !page.value);
  const save = (extension: string, make: () => Promise<BlobPart>) =>
    attempt("Nothing was exported", async () => download(`${title ?? scenario.model}.${extension}`, await make()));
  const svg = picture.value && "svg" in picture.value ? picture.value.svg : "";
  const bound = (label: string, key: "start" | "end", offset: number) => (
    <Field
      label={label}
      size={7}
      value={cycles.value[key] - offset}
      onEdit={wholeNumber(0, (cycle) => (cycles.value = { ...cycles.value, [key]: cycle + offset }))}
    />
  );
  return (
    <div class="rows export">
      <div class="controls">
        <Tabs label="Part of the run" names={parts} shown={part.value} onPick={(name) => (part.value = name)} />
        {part.value === "Default" && (
          <span class="hint">The picture shows the start; the files hold the whole run.</span>
        )}
        {part.value === "In sight" && <span class="hint">The rows and cycles that the timeline shows now.</span>}
        {part.value === "Cycles" && [bound("From", "start", 0), bound("to", "end", 1)]}
      </div>
      {isStale.value && <p class="notice">The source has errors, so this is its last good run.</p>}
      <div class="preview">
        {svg && <img src={addressOf(svg)} alt="The timeline as it will be exported" />}
        {picture.value && "problem" in picture.value && <p role="alert">No picture: {picture.value.problem}.</p>}
      </div>
      <div class="row">
        <span class="hint">This picture, for slides and papers.</span>
        <button type="button" disabled={!svg} onClick={() => save("svg", async () => svg)}>
          SVG
        </button>
        <button type="button" disabled={!svg || busy} onClick={() => save("png", () => rasterised(svg))}>
          PNG
        </button>
      </div>
      {FILES.map(({ format, name, extension, about }) => (
        <Action
          key={format}
          label={name}
          disabled={busy}
          act={() => save(extension, () => simulator.exportRun(format, chosen))}
        >
          {about}
        </Action>
      ))}
      {alert}
    </div>
  );
}

export function ExportDialog() {
  return (
    <Dialog title="Export the run" button="Export" shortcut="X">
      {() => <Export />}
    </Dialog>
  );
}
