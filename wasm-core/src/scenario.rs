//! All that a user chose. The same Scenario always gives the same Trace.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub const VERSION: u32 = 1;
pub const DEFAULT_ITERATIONS: u32 = 100;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub version: u32,
    pub model: String,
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
}

fn default_iterations() -> u32 {
    DEFAULT_ITERATIONS
}

impl Scenario {
    pub fn new(model: impl Into<String>, source: impl Into<String>) -> Self {
        Self {
            version: VERSION,
            model: model.into(),
            source: source.into(),
            iterations: DEFAULT_ITERATIONS,
            assume: Assume::default(),
            set: BTreeMap::new(),
            region: None,
        }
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
}

impl Assume {
    pub fn has(self, quirk: Quirk) -> bool {
        let quirks: &[Quirk] = match self {
            Self::Hardware | Self::GpgpuSim => &[],
            Self::LlvmMca => &[Quirk::WholeText, Quirk::StickyZeroRegister, Quirk::SlowCalls, Quirk::IssueWithoutSlot],
        };
        quirks.contains(&quirk)
    }
}
