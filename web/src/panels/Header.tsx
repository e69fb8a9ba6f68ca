import type { Assume } from "../../generated/types";
import { clamp } from "../format";
import { SHORTCUTS } from "../keys";
import { change, scenario } from "../state/scenario";
import { toggleTheme } from "../theme";
import { Dialog } from "./Dialog";
import { Gallery } from "./Gallery";
import { IconButton } from "./IconButton";
import { ModelPicker } from "./ModelPicker";

/** The core's own limit is lower, and it says so; this only keeps the number one that it can read. */
const MOST_ITERATIONS = 1e9;

function Overrides() {
  const { set } = scenario.value;
  const without = (name: string) => Object.fromEntries(Object.entries(set).filter(([other]) => other !== name));
  return Object.entries(set).map(([name, value]) => (
    <button
      type="button"
      key={name}
      title="Go back to the model's own value"
      onClick={() => change({ set: without(name) })}
    >
      <code>
        {name}={value}
      </code>{" "}
      ×
    </button>
  ));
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
  return (
    <header>
      <h1>
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <path d="M1 2h8v3H1zm6 4.5h5v3H7zM10 11h5v3h-5z" fill="var(--executing)" />
          <path d="M3 6.5h4v3H3zM5 11h5v3H5z" fill="var(--operand)" />
        </svg>
        Pipescope
      </h1>
      <ModelPicker />
      <Gallery />
      <Overrides />
      <span class="tools">
        <label>
          Iterations
          <input
            type="number"
            min={1}
            value={iterations}
            onInput={({ currentTarget: { valueAsNumber } }) => {
              if (valueAsNumber >= 1) change({ iterations: clamp(Math.round(valueAsNumber), 1, MOST_ITERATIONS) });
            }}
          />
        </label>
        <label title="llvm-mca reproduces that tool, quirks included">
          Assume
          <select value={assume} onChange={(event) => change({ assume: event.currentTarget.value as Assume })}>
            <option value="hardware">hardware</option>
            <option value="llvm-mca">llvm-mca</option>
          </select>
        </label>
        <Keys />
        <IconButton icon="theme" label="Switch between light and dark" onClick={toggleTheme} />
      </span>
    </header>
  );
}
