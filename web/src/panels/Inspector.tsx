import { useKeys } from "../keys";
import { CriticalPath } from "../machine/CriticalPath";
import { InstructionSelection } from "../machine/InstructionSelection";
import { kernel, overview, simd } from "../state/results";
import { chain, followBlocker, inspection, warpInspection, wavefrontInspection } from "../state/selection";
import { PassSummary } from "../textbook/PassSummary";
import { KernelSummary, WarpSelection } from "../warps/WarpInspector";
import { SimdSummary, WavefrontSelection } from "../wavefronts/WavefrontInspector";
import { InspectorPanel } from "./inspecting";

function Body() {
  if (inspection.value) return <InstructionSelection {...inspection.value} />;
  if (warpInspection.value) return <WarpSelection {...warpInspection.value} />;
  if (wavefrontInspection.value) return <WavefrontSelection {...wavefrontInspection.value} />;
  if (simd.value) return <SimdSummary run={simd.value} />;
  if (overview.value?.report.pass) return <PassSummary run={overview.value} />;
  if (overview.value) return <CriticalPath run={overview.value} />;
  return kernel.value ? <KernelSummary run={kernel.value} /> : null;
}

export function Inspector() {
  useKeys({ b: followBlocker });
  const blocker = (
    <button type="button" disabled={chain.value.length < 2} onClick={followBlocker}>
      Go to blocker <kbd>B</kbd>
    </button>
  );
  return (
    <InspectorPanel tools={blocker}>
      <Body />
    </InspectorPanel>
  );
}
