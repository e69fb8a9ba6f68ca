//! Lessons, and exercises that the simulator judges. docs/lessons.md has the format.
//!
//! ```text
//! Markdown ─► Lesson ─► Step ─► Scene ─► Exercise ─► Judgement
//! ```

mod changes;
mod check;
mod exercise;
mod givens;
pub mod glossary;
mod markdown;
mod point;
mod question;
mod read;
mod scene;
mod toml_block;
mod write;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use check::Worked;
pub use exercise::{AnswerForm, Exercise, Judgement, Posed};
pub use markdown::Prose;
pub use point::{Panel, Point, Pointer};
pub use question::{Answer, LineName, Quantity, Question};
pub use scene::{Scene, Tables};
pub use write::scenario_block;

use crate::scenario::Scenario;

/// Of the format. It is stored, so a change here must still read the old.
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Lesson {
    pub title: String,
    /// Its first paragraph, as plain text.
    pub about: String,
    /// What stands before the first step.
    pub introduction: Vec<Prose>,
    /// At least one.
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "LessonStep")]
pub struct Step {
    pub title: String,
    /// Of its heading.
    pub line: u32,
    pub text: Vec<Prose>,
    pub scenario: Scenario,
    pub point: Point,
    pub question: Option<Question>,
    /// What follows the question, and is shown once that is answered.
    pub afterword: Vec<Prose>,
    #[serde(skip)]
    places: check::Places,
}

/// The lesson that is open in a Scenario: a built-in one by its name, or else its text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields, default)]
pub struct Bookmark {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub text: Option<String>,
    /// From 0.
    pub step: u32,
    /// Whether the step sets its own scene, for which the Scenario only stands in.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub from_start: Option<bool>,
}
