//! An in-order machine as the search sees it.

use std::ops::RangeInclusive;

use super::bounds::{Bounds, Nodes};
use super::pipeline::{Pipeline, State};

/// What is known of an in-order machine.
pub struct InOrder {
    pub pipeline: Pipeline,
    pub bounds: Bounds,
    pub repeats: bool,
}

impl InOrder {
    pub fn end(&self, state: &State, placed: Nodes) -> u32 {
        self.bounds.end(&self.pipeline, state, placed)
    }

    /// The slots that the iteration before may have taken of the first cycle.
    pub fn starts(&self) -> RangeInclusive<u32> {
        if self.repeats { 1..=self.pipeline.width } else { 0..=0 }
    }

    pub fn start_after(&self, end: u32) -> u32 {
        if self.repeats { (end + self.pipeline.width - 1) % self.pipeline.width + 1 } else { 0 }
    }

    /// The least figure of an order that has this end from that start.
    pub fn figure(&self, end: u32, slots: u32) -> f64 {
        if self.repeats { f64::from(end - slots) / f64::from(self.pipeline.width) } else { end.into() }
    }
}
