//! Lessons: the format, its errors, and the judging of answers.

mod exercises;
mod format;

use pipescope_core::lesson::{Lesson, Worked};
use pipescope_models::lessons;

fn checked(text: &str) -> Result<Vec<Worked>, String> {
    Lesson::read(text).and_then(|lesson| lessons::work_out(&lesson)).map_err(|errors| errors[0].to_string())
}

#[test]
fn every_built_in_lesson_runs_and_accepts_its_own_answers() {
    for entry in lessons::entries() {
        let steps = checked(&entry.text).unwrap_or_else(|error| panic!("{}: {error}", entry.name));
        let judgements: Vec<_> = steps.iter().filter_map(|step| step.judgement.as_ref()).collect();
        assert!(!entry.about.is_empty() && !judgements.is_empty(), "{} lacks a summary or a question", entry.name);
        assert!(judgements.iter().all(|judgement| judgement.is_right), "{}", entry.name);
    }
}
