//! A machine on which an instruction could never issue is refused with the reason, by every engine.

use pipescope_core::model::Model;
use pipescope_core::scenario::Scenario;
use pipescope_core::schedule::Scheduler;

use crate::{assert_refused, cycles, first, run};

const KERNEL: &str = ".entry k() { .shared .b8 s[4096]; .reg .b32 %r1; ld.shared.b32 %r1, [s]; }";

/// `top` has the engine or the parameters; `class` is that of `mul`.
fn machine(top: &str, class: &str) -> String {
    format!(
        "version = 1\nname = 'm'\nisa = 'riscv64'\n{top}\n\
         [resources]\nA = {{}}\nB = {{}}\nC = {{}}\nAB = {{ any_of = ['A', 'B'] }}\nBC = {{ any_of = ['B', 'C'] }}\n\
         AC = {{ any_of = ['A', 'C'] }}\n\
         [classes.slow]\nmnemonics = 'mul'\nlatency = 2\n{class}\n\
         [classes.other]\nmnemonics = '*'\nlatency = 1\nuses.A = 1\n"
    )
}

fn scenario() -> Scenario {
    Scenario::new("m", "add a1, a1, a1\nmul a0, a0, a0")
}

#[test]
fn an_entry_that_could_have_no_effect_is_refused() {
    let read = |top, class| cycles(&scenario(), &machine(top, class));
    assert_refused(read("", "read_advance = [{ read = 0, cycles = 1 }]"), "counted from 1");
    assert_refused(read("traits.stack_pointer = 'rsp'", ""), "has no register `rsp`");
}

const CORES: [&str; 2] = ["", "parameters.MicroOpBufferSize = 8"];
const BOOKS: [&str; 3] = ["engine = 'five-stage'", "engine = 'scoreboard'", "engine = 'tomasulo'"];

#[test]
fn more_units_at_once_than_there_are() {
    for class in ["itinerary = { A = [1], B = [1], AB = [1] }", "uses = { A = 1, AB = 1, BC = 1, AC = 1 }"] {
        for text in CORES.map(|top| machine(top, class)) {
            assert_refused(
                cycles(&scenario(), &text),
                "line 2: this can never issue: its class `slow` needs more units",
            );
            let model = Model::read(&text, None).unwrap();
            let table = pipescope_models::table(model.isa);
            assert_refused(Scheduler::new(&scenario(), model, &table).map_err(first), "can never issue");
        }
        for text in BOOKS.map(|top| machine(top, class)) {
            assert_refused(cycles(&scenario(), &text), "line 2: its class `slow` must be one micro-op on one resource");
        }
    }
    assert_refused(cycles(&scenario(), &machine("", "itinerary.A = [1, 1]")), "takes 2 of `A`, which has 1 unit");
}

#[test]
fn a_unit_that_is_taken_from_under_a_table() {
    let changes = |table: &str| format!("{table}.itinerary=ALU:1,1; resources.ALU.count=1");
    assert_refused(run("small-ooo", &changes("instructions.mul"), "mul a0, a0, a0"), "`mul` could never issue");
    assert_refused(run("small-ooo", &changes("classes.multiply"), "mul a0, a0, a0"), "can never issue");
}

#[test]
fn no_units_or_no_width() {
    for model in ["dual-issue", "small-ooo", "five-stage", "scoreboard", "tomasulo"] {
        let unit = &pipescope_models::model(model).unwrap().resources[0].name;
        assert_refused(run(model, &format!("resources.{unit}.count=0"), "nop"), "must be from 1 to 64, not 0");
        assert_refused(run(model, "IssueWidth=0", "nop"), "IssueWidth must be from 1");
    }
}

/// As in llvm-mca, it waits until the buffer or the file is empty, and then takes all of it.
#[test]
fn an_instruction_larger_than_a_buffer_runs_alone() {
    let wide = machine("parameters = { IssueWidth = 8, MicroOpBufferSize = 2 }", "micro_ops = 8\nuses.B = 1");
    let narrow_file = machine(CORES[1], "uses.B = 1") + "[register_files.F]\nsize = 1\nregisters = 'a*'\ndouble = 'a*'";
    // Dispatch, issue, two cycles to execute, and retirement in the cycle of the next dispatch.
    let alone = Scenario { iterations: 10, ..Scenario::new("m", "mul a0, a1, a1") };
    assert_eq!([wide, narrow_file].map(|text| cycles(&alone, &text)), [Ok(41), Ok(41)]);
}

#[test]
fn a_gpu_that_lacks_a_way_or_the_room() {
    for (change, reason) in [
        ("gpgpu_num_sp_units=0", "gpgpu_num_sp_units must be a number from 1"),
        ("gpgpu_num_dp_units=1", "DP has at least 1 issue slots"),
        ("gpgpu_pipeline_widths=1,1,1,1,1,1,0", "a result bus"),
        ("gpgpu_operand_collector_num_units_mem=0", "MEM instructions cannot pass the operand collector"),
        ("gpgpu_operand_collector_num_out_ports_sp=0", "cannot pass the operand collector"),
        ("gpgpu_num_sched_per_core=0", "gpgpu_num_sched_per_core must be"),
        ("gpgpu_scheduler=two_level_active:0:0:1", "gpgpu_scheduler must be"),
        ("gpgpu_cache:dl1=N:32:128:4,L:L:m:N:H,S:0:8,8", "gpgpu_cache:dl1 must be"),
        ("gpgpu_shmem_size=1024", "one block needs more shared memory than the SM has: 4096 of 1024"),
    ] {
        assert_refused(run("gtx480", change, KERNEL), reason);
    }
    let large = KERNEL.replace("k()", "k() .reqntid 64");
    assert_refused(run("gtx480", "gpgpu_shader_core_pipeline=32:32", &large), "one block needs more warp slots");
}
