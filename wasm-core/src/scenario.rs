//! All that a user chose. The same Scenario always gives the same Trace.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::diagnostic::Diagnostic;
use crate::gpu::launch::Launch;

pub const VERSION: u32 = 1;
pub const DEFAULT_ITERATIONS: u32 = 100;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub version: u32,
    pub model: String,
    /// The text of a model that is not built in; `model` is then only its name.
    #[serde(default)]
    pub model_text: Option<String>,
    pub source: String,
    #[serde(default = "default_iterations")]
    pub iterations: u32,
    #[serde(default)]
    pub assume: Assume,
    /// Model parameters to replace, by name.
    #[serde(default)]
    pub set: BTreeMap<String, String>,
    /// The one region to run, by name.
    #[serde(default)]
    pub region: Option<String>,
    #[serde(default)]
    pub launch: Launch,
}

fn default_iterations() -> u32 {
    DEFAULT_ITERATIONS
}

impl Scenario {
    pub fn new(model: impl Into<String>, source: impl Into<String>) -> Self {
        Self {
            version: VERSION,
            model: model.into(),
            model_text: None,
            source: source.into(),
            iterations: DEFAULT_ITERATIONS,
            assume: Assume::default(),
            set: BTreeMap::new(),
            region: None,
            launch: Launch::default(),
        }
    }

    pub(crate) fn check_version(&self) -> Result<(), Diagnostic> {
        let message = || format!("the scenario is in format {}; this Pipescope reads format {VERSION}", self.version);
        (self.version == VERSION).then_some(()).ok_or_else(|| Diagnostic::new(message()))
    }
}

/// Whose behaviour to reproduce.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Assume {
    #[default]
    Hardware,
    LlvmMca,
    GpgpuSim,
}

/// A way in which another tool departs from the machine. docs/accuracy.md describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quirk {
    /// Unmarked text is one region, whatever loops it holds.
    WholeText,
    /// If an opcode's first use names the zero register, its later uses lose the dependence at that position.
    StickyZeroRegister,
    /// A call takes 100 cycles.
    SlowCalls,
    /// In order, an instruction wider than the core may start in a cycle that has no slot left.
    IssueWithoutSlot,
    /// A config's `-gpgpu_perfect_mem` is followed, so that global memory may answer at once.
    PerfectMemory,
    /// Opcodes go by the mapping's `gpgpu-sim` rules: `fma` and `rem` take 1 cycle, and halves count as integers.
    UntimedOpcodes,
    /// The scoreboard sees only three sources, and not the address of an atomic.
    LooseScoreboard,
    /// For two-level scheduling, a loaded register stays "long" after memory has answered.
    StickyLongRegisters,
    /// Only the first word of a lane's shared access counts, and atomics on one word do not conflict.
    CheapSharedAccesses,
}

impl Assume {
    pub fn has(self, quirk: Quirk) -> bool {
        let quirks: &[Quirk] = match self {
            Self::Hardware => &[],
            Self::GpgpuSim => &[
                Quirk::PerfectMemory,
                Quirk::UntimedOpcodes,
                Quirk::LooseScoreboard,
                Quirk::StickyLongRegisters,
                Quirk::CheapSharedAccesses,
            ],
            Self::LlvmMca => &[Quirk::WholeText, Quirk::StickyZeroRegister, Quirk::SlowCalls, Quirk::IssueWithoutSlot],
        };
        quirks.contains(&quirk)
    }
}
