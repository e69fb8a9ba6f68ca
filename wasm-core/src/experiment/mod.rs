//! Runs a Scenario again and again with one thing changed: a ranking of changes, a sweep, or every CPU.
//!
//! Long work goes a step at a time, so that a caller can show progress and leave it.

mod kernel_knobs;
mod knob;
mod loop_knobs;
mod ranking;
mod series;
mod subject;
mod survey;
mod trials;

pub use crate::scenario::Set;
pub use knob::{Change, Sweepable};
pub(crate) use loop_knobs::latency_of;
pub use ranking::{Ranked, Ranking, RankingReport};
pub(crate) use series::find as find_knob;
pub use series::{Series, SeriesPoint, SeriesReport};
pub use subject::{Finished, Measure, Running, Simulated, Subject};
pub use survey::{Standing, Survey, SurveyReport};
