import type { GpuSetup, Launch } from "../../generated/types";
import { Field, wholeNumber } from "../controls/Field";
import { Select } from "../controls/inputs";
import { Term } from "../controls/Term";
import { setup } from "../state/results";
import { change, scenario, setOption } from "../state/work";

type Dimensions = [number, number, number];

const EMPTY: Launch = {
  entry: null,
  grid: null,
  block: null,
  arguments: null,
  shared_bytes: null,
  registers: null,
  max_cycles: null,
};
const POLICIES = { lrr: "loose round-robin", gto: "greedy-then-oldest", "two_level_active:4:0:1": "two-level" };

/** A launch that names another kernel counts for nothing. */
function edit({ entry }: GpuSetup, changes: Partial<Launch>): void {
  const { launch } = scenario.value;
  change({ launch: { ...(launch.entry === entry ? launch : EMPTY), entry, ...changes } });
}

function DimensionsField({
  label,
  value,
  apply,
}: {
  label: string;
  value: Dimensions;
  apply: (sizes: Dimensions) => void;
}) {
  const shown = value.join(",").replace(/(,1)+$/, "");
  const onEdit = (text: string) => {
    const [x = 1, y = 1, z = 1] = text.split(",").map(Number);
    return /^[1-9]\d{0,8}(, *[1-9]\d{0,8}){0,2}$/.test(text) && apply([x, y, z]);
  };
  return (
    <Field label={label} size={Math.max(3, shown.length)} title="x, or x,y, or x,y,z" value={shown} onEdit={onEdit} />
  );
}

function Form({ form }: { form: GpuSetup }) {
  const { entries, entry, shape, options } = form;
  const policy = options.gpgpu_scheduler ?? "";
  const specs = form.arguments.map(([, spec]) => spec);
  // The shape is fixed too, or it would be fitted to the new arguments behind the user's back.
  const setArgument = (at: number, spec: string) =>
    edit(form, { grid: shape.grid, block: shape.block, arguments: specs.with(at, spec) });
  return (
    <>
      <h2>
        <Term of="launch">Launch</Term>
      </h2>
      <Select
        bare
        label="Kernel"
        title="The kernel"
        value={entry}
        options={entries}
        onPick={(entry) => change({ launch: { ...EMPTY, entry } })}
      />
      <DimensionsField label="Grid" value={shape.grid} apply={(grid) => edit(form, { grid })} />
      <DimensionsField label="Block" value={shape.block} apply={(block) => edit(form, { block })} />
      {shape.block[1] * shape.block[2] === 1 && (
        <Field
          label="Warps"
          size={2}
          title="Warps in a block"
          value={Math.ceil(shape.block[0] / 32)}
          onEdit={wholeNumber(1, (warps) => edit(form, { block: [Math.min(32 * warps, 2 ** 30), 1, 1] }))}
        />
      )}
      {form.has_dynamic_shared && (
        <Field
          label="Shared bytes"
          size={5}
          value={shape.shared_bytes}
          onEdit={wholeNumber(0, (shared_bytes) => edit(form, { shared_bytes }))}
        />
      )}
      <Field
        label="Registers"
        size={3}
        title="For each thread, as ptxas reports them. They count toward occupancy."
        value={(scenario.value.launch.entry === entry && scenario.value.launch.registers) || ""}
        placeholder="any"
        onEdit={(text) => wholeNumber(0, (registers) => edit(form, { registers: registers || null }))(text || "0")}
      />
      <Select
        label="Policy"
        title="How a scheduler chooses among its warps"
        value={policy}
        options={Object.entries({ [policy]: policy, ...POLICIES }).sort()}
        onPick={(name) => setOption("gpgpu_scheduler", name)}
      />

      {form.arguments.map(([name, spec], at) => (
        <Field
          key={name}
          label={name.replace(`${entry}_`, "").replace(/^(?=\d)/, "param ")}
          size={Math.min(40, Math.max(7, spec.length))}
          title="u32:128, f32:2.0 or buf:TYPE:COUNT:zero|ones|iota"
          value={spec}
          onEdit={(text) => setArgument(at, text)}
        />
      ))}
      <button
        type="button"
        class="tools"
        title="Fill the launch in from the kernel again"
        onClick={() => change({ launch: { ...EMPTY, entry } })}
      >
        Reset
      </button>
    </>
  );
}

export function LaunchPanel() {
  return (
    <section class="panel launch controls" aria-label="Launch">
      {setup.value && <Form form={setup.value} />}
    </section>
  );
}
