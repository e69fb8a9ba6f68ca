import type { Assume, Target } from "../../generated/types";
import { count } from "../format";
import { SHORTCUTS } from "../keys";
import { restart } from "../state/playback";
import { change, scenario, switchTo, target } from "../state/scenario";
import { toggleTheme } from "../theme";
import { Dialog } from "./Dialog";
import { Field, wholeNumber } from "./Field";
import { Gallery } from "./Gallery";
import { IconButton } from "./IconButton";
import { ModelPicker } from "./ModelPicker";

const VIEWS = { aarch64: "Pipeline", ptx: "Warps" } satisfies Record<Target, string>;

function Overrides() {
  const changes = Object.entries(scenario.value.set).map(([name, value]) => `${name}=${value}`);
  if (changes.length === 0) return null;
  return (
    <button type="button" class="override" title={changes.join("\n")} onClick={() => change({ set: {} })}>
      Undo {count(changes.length, "change")} to the model
    </button>
  );
}

function show(view: Target): void {
  switchTo(view);
  restart();
}

function Keys() {
  return (
    <Dialog title="Keyboard" button="Keys" shortcut="?">
      {() => (
        <dl class="facts keys">
          {SHORTCUTS.flatMap(([keys, action]) => [
            <dt key={keys}>
              <kbd>{keys}</kbd>
            </dt>,
            <dd key={action}>{action}</dd>,
          ])}
        </dl>
      )}
    </Dialog>
  );
}

export function Header() {
  const { iterations, assume } = scenario.value;
  const tool = target.value === "ptx" ? "gpgpu-sim" : "llvm-mca";
  return (
    <header>
      <h1>
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <path d="M1 2h8v3H1zm6 4.5h5v3H7zM10 11h5v3h-5z" fill="var(--executing)" />
          <path d="M3 6.5h4v3H3zM5 11h5v3H5z" fill="var(--operand)" />
        </svg>
        Pipescope
      </h1>
      <nav class="tabs" aria-label="Views">
        {(Object.keys(VIEWS) as Target[]).map((view) => (
          <button type="button" key={view} aria-pressed={view === target.value} onClick={() => show(view)}>
            {VIEWS[view]}
          </button>
        ))}
      </nav>
      <ModelPicker />
      <Gallery />
      <Overrides />
      <span class="tools">
        {target.value !== "ptx" && (
          <Field
            label="Iterations"
            size={7}
            value={iterations}
            onEdit={wholeNumber(1, (iterations) => change({ iterations }))}
          />
        )}
        <label title={`${tool} reproduces that tool, quirks included`}>
          Assume
          <select value={assume} onChange={(event) => change({ assume: event.currentTarget.value as Assume })}>
            <option value="hardware">hardware</option>
            <option value={tool}>{tool}</option>
          </select>
        </label>
        <Keys />
        <IconButton icon="theme" label="Switch between light and dark" onClick={toggleTheme} />
      </span>
    </header>
  );
}
