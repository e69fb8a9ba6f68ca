import { isNarrow } from "../screen";
import { Givens } from "./Givens";
import { worked } from "./state";

/** It stands in for the run while a question is open. */
export function Cover() {
  const posed = worked.value?.posed;
  if (isNarrow.value) return null;
  return (
    <div class="column cover">
      {posed && <Givens posed={posed} />}
      <p class="hint">{posed ? "Predict first. The run appears here once you have answered." : "Loading…"}</p>
    </div>
  );
}
