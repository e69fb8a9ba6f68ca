//! An instruction's way through the steps of the book's table.

use serde::Serialize;
use ts_rs::TS;

use super::Engine;
use crate::model::UnitId;
use crate::trace::{Cycle, Row};

pub const STEPS: usize = 5;

/// A step of some row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub row: Row,
    pub step: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Passage {
    /// Each engine names these positions. One with fewer steps repeats its last.
    pub cycles: [Cycle; STEPS],
    /// For each step, the one that it waited for last.
    pub origins: [Origin; STEPS],
    /// The first cycle after its execution.
    pub finished: Cycle,
    pub unit: UnitId,
    /// Which of its resource's reservation stations it has.
    pub station: u16,
}

/// What a trace of a textbook engine has beyond the others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Book {
    pub engine: Engine,
    /// The columns of the book's table.
    pub steps: &'static [&'static str],
    pub passages: Vec<Passage>,
}

/// The cycles `start..end` of a row.
#[derive(Clone, Debug, Serialize, TS)]
pub struct BookStage {
    pub name: &'static str,
    pub label: &'static str,
    /// Its colour, as the page names it.
    pub tone: &'static str,
    pub start: Cycle,
    pub end: Cycle,
}

impl Book {
    /// Each step's name and cycle.
    pub fn steps_of(&self, row: Row) -> Vec<(&'static str, Cycle)> {
        self.steps.iter().copied().zip(self.passages[row as usize].cycles).collect()
    }

    pub fn stages(&self, row: Row) -> Vec<BookStage> {
        let Passage { cycles: [first, second, third, fourth, fifth], finished, .. } = self.passages[row as usize];
        let stage = |name, label, tone, start, end| BookStage { name, label, tone, start, end };
        let step = |name, label, tone, cycle: Cycle| stage(name, label, tone, cycle, cycle + 1);
        let execute = |start| stage("execute", "EX", "executing", start, finished);
        match self.engine {
            Engine::FiveStage => vec![
                step("fetch", "IF", "stage", first),
                step("decode", "ID", "stage", second),
                execute(third),
                stage("memory", "MEM", "finished", fourth, fifth),
                step("writeback", "WB", "stage", fifth),
            ],
            Engine::Scoreboard => vec![
                step("issue", "IS", "stage", first),
                step("read", "RO", "stage", second),
                execute(second + 1),
                step("write", "WR", "finished", fourth),
            ],
            Engine::Tomasulo => {
                let commit = (self.steps.len() == STEPS).then(|| step("commit", "CM", "stage", fifth));
                let before =
                    [step("issue", "IS", "stage", first), execute(second), step("write", "WR", "finished", fourth)];
                before.into_iter().chain(commit).collect()
            }
        }
    }
}

impl Passage {
    /// Until it waits, each step follows from the one before, and the first from the previous row's.
    pub fn new(row: Row) -> Self {
        let origin = |step: usize| match step {
            0 => Origin { row: row.wrapping_sub(1), step: 0 },
            _ => Origin { row, step: step as u8 - 1 },
        };
        Self { origins: std::array::from_fn(origin), ..Self::default() }
    }
}
