import { count } from "../format";
import { switchTo } from "../state/view";
import { listed, scenario, withModel, work } from "../state/work";
import { editedEntry } from "./state";

export function UndoChanges() {
  // It has a field of its own.
  const { Wavefronts, ...others } = scenario.value.set;
  const changes = Object.entries(others).map(([name, value]) => `${name}=${value}`);
  const entry = editedEntry.value;
  if (entry) changes.push("its edited file");
  if (changes.length === 0) return null;
  const words = `Undo ${count(changes.length, "change")}`;
  const undo = () => {
    const next = entry ? withModel(listed(entry), entry) : work.value;
    switchTo({ ...next, scenario: { ...next.scenario, set: Wavefronts ? { Wavefronts } : {} } });
  };
  return (
    <button
      type="button"
      class="override"
      aria-label={`${words} to the model`}
      title={changes.join("\n")}
      onClick={undo}
    >
      {words}
    </button>
  );
}
