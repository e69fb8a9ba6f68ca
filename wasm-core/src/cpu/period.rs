//! Leaves out the repeats of a run that keeps no timeline.
//!
//! An engine is a finite machine, so a loop brings it back to a state that it has had. All that follows then repeats
//! exactly, and a run that is shorter by whole periods takes as many periods less.

use super::{Work, too_many_cycles};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::trace::{Cycle, NO_ROW, Row, Trace};

/// Brent's search for a cycle: each state is compared with one that is replaced at doubling intervals.
pub struct Period {
    length: Row,
    /// The first row at which a state is wanted.
    wanted_from: Row,
    states: u32,
    kept: Vec<u64>,
    kept_at: (Row, Cycle),
    cycles_left_out: u64,
}

impl Period {
    pub fn new(work: &Work, trace: &Trace) -> Self {
        // A loop's first iterations may differ from the others.
        let changes = work.program.operations.iter().flat_map(|operation| {
            let ends = operation.dependences.iter().flat_map(|dependence| [dependence.rows.start, dependence.rows.end]);
            ends.chain([operation.eliminated_from])
        });
        let uniform = changes.filter(|row| *row != NO_ROW).max().unwrap_or(0) + work.program.reach() + 1;
        Self {
            length: work.program.operations.len() as Row,
            wanted_from: uniform.max(trace.rows() + 1),
            states: 0,
            kept: Vec::new(),
            kept_at: (0, 0),
            cycles_left_out: 0,
        }
    }

    /// Once an iteration. `row` is the oldest that is not done.
    pub fn wants(&self, row: Row) -> bool {
        row >= self.wanted_from
    }

    /// How many of the rows that have yet to start, `left`, need not run. `state` is all that decides the engine's
    /// future, counted from `row` and `cycle`; what is most likely to differ comes first.
    pub fn spare_rows(&mut self, row: Row, cycle: Cycle, left: Row, state: impl Iterator<Item = u64> + Clone) -> Row {
        let mut state = std::iter::once(u64::from(row % self.length)).chain(state);
        if self.states > 0 && state.clone().eq(self.kept.iter().copied()) {
            let (rows, cycles) = (row - self.kept_at.0, cycle - self.kept_at.1);
            let periods = left.saturating_sub(1) / rows;
            (self.wanted_from, self.cycles_left_out) = (NO_ROW, u64::from(periods) * u64::from(cycles));
            return periods * rows;
        }
        self.states += 1;
        if self.states.is_power_of_two() {
            self.kept.clear();
            self.kept.extend(&mut state);
            self.kept_at = (row, cycle);
        }
        self.wanted_from = (row + 1).next_multiple_of(self.length);
        0
    }

    /// The length of the whole run, of which `cycles` were simulated.
    pub fn total(&self, cycles: Cycle) -> Result<Cycle, Diagnostic> {
        let total = Cycle::try_from(u64::from(cycles) + self.cycles_left_out).ok();
        total.filter(|total| *total <= limits::RUN_CYCLES).ok_or_else(too_many_cycles)
    }
}

/// Two numbers as one of a state.
pub fn pair(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}
