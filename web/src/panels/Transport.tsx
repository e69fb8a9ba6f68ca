import { cycle, lastCycle, playing, SPEEDS, seek, speed, step, togglePlaying } from "../state/playback";
import { IconButton } from "./IconButton";

export function Transport() {
  return (
    <footer class="transport">
      <IconButton icon="first" label="First cycle" shortcut="Home" onClick={() => seek(0)} />
      <IconButton icon="back" label="Step back" shortcut="←" onClick={() => step(-1)} />
      <IconButton
        class="primary"
        icon={playing.value ? "pause" : "play"}
        label={playing.value ? "Pause" : "Play"}
        shortcut="Space"
        onClick={togglePlaying}
      />
      <IconButton icon="forward" label="Step forward" shortcut="→" onClick={() => step(1)} />
      <IconButton icon="last" label="Last cycle" shortcut="End" onClick={() => seek(lastCycle.value)} />
      <input
        type="range"
        aria-label="Cycle"
        max={lastCycle.value}
        value={cycle.value}
        onInput={(event) => seek(event.currentTarget.valueAsNumber)}
      />
      <span class="clock">
        cycle <b>{cycle}</b> of 0–{lastCycle}
      </span>
      <label>
        Speed
        <select value={speed.value} onChange={(event) => (speed.value = Number(event.currentTarget.value))}>
          {SPEEDS.map((option) => (
            <option key={option} value={option}>
              {option} {option === 1 ? "cycle" : "cycles"}/s
            </option>
          ))}
        </select>
      </label>
    </footer>
  );
}
