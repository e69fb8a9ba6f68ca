//! The machines that courses teach: their engines, and the conventions on which courses differ (docs/textbook.md).
//!
//! As in the books, their first cycle is cycle 1.

mod bookings;
mod conventions;
pub(crate) mod explain;
pub mod five_stage;
mod passage;
mod prediction;
pub(crate) mod program;
mod recorder;
pub mod scoreboard;

pub mod tomasulo;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use conventions::{BranchStage, Branches, Conventions, Forwarding, Xlen};
pub use passage::{Book, BookStage, Origin, Passage};

use crate::diagnostic::Diagnostic;
use crate::model::Model;
use crate::program::Program;
use crate::trace::{Row, Trace};
use recorder::Recorder;

/// What runs a model whose file names an `engine`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Engine {
    FiveStage,
    Scoreboard,
    Tomasulo,
}

impl Engine {
    pub fn summary(self, model: &Model) -> String {
        match self {
            Self::FiveStage => "five stages, in order".to_owned(),
            Self::Scoreboard => "out of order, by a scoreboard".to_owned(),
            Self::Tomasulo if !model.conventions.reorder_buffer => "out of order, by reservation stations".to_owned(),
            Self::Tomasulo => format!("out of order with a reorder buffer of {}", tomasulo::buffer_entries(model)),
        }
    }

    pub(crate) fn run(self, model: &Model, program: &Program, rows: Row, trace: Trace) -> Result<Trace, Diagnostic> {
        let mut recorder = Recorder::new(self, model, trace);
        match self {
            Self::FiveStage => five_stage::run(model, program, rows, &mut recorder),
            Self::Scoreboard => scoreboard::run(model, program, rows, &mut recorder),
            Self::Tomasulo => tomasulo::run(model, program, rows, &mut recorder),
        }?;
        Ok(recorder.trace)
    }
}
