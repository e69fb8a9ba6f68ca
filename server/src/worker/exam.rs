//! Posing a room's question, and marking its answers.

use itertools::Itertools;
use pipescope_core::diagnostic::Diagnostic;
use pipescope_core::lesson::{Answer, Exercise, Judgement, Question, Scene};
use pipescope_core::scenario::Scenario;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::task::line;
use crate::store::{Mark, Posing};

/// A question with all that a worker needs to work it out.
#[derive(Serialize, Deserialize)]
pub struct Exam {
    pub scenario: Scenario,
    pub model: String,
    pub question: Question,
}

/// For each answer its mark, or why it is no answer to this question.
pub type Marks = Vec<Result<Mark, String>>;

fn words(diagnostics: Vec<Diagnostic>) -> String {
    diagnostics.iter().take(2).join("; ")
}

fn mark(judgement: Judgement) -> Mark {
    let (label, is_right) = (line(&judgement.label), judgement.is_right);
    // The teacher's page makes the Scenario again from the answer.
    Mark { label, is_right, judgement: json!(Judgement { scenario: None, ..judgement }).to_string() }
}

impl Exam {
    fn with_exercise<T>(&self, then: impl FnOnce(&Exercise) -> Result<T, Vec<Diagnostic>>) -> Result<T, String> {
        let scene =
            Scene::new(&self.scenario, &self.model, &|isa| pipescope_models::table(isa).into()).map_err(words)?;
        then(&Exercise::new(&scene, &self.question).map_err(words)?).map_err(words)
    }

    pub fn pose(&self) -> Result<Posing, String> {
        self.with_exercise(|exercise| {
            let judgement = exercise.judge(&exercise.solution)?;
            Ok(Posing {
                prompt: line(&exercise.posed.prompt),
                right_answer: line(&judgement.right_answer),
                posed: json!(exercise.posed).to_string(),
                solution: json!(exercise.solution).to_string(),
                judgement: mark(judgement).judgement,
            })
        })
    }

    pub fn judge(&self, answers: &[Answer]) -> Marks {
        let judge = |exercise: &Exercise| {
            Ok(answers.iter().map(|answer| exercise.judge(answer).map(mark).map_err(words)).collect())
        };
        self.with_exercise(judge).unwrap_or_else(|problem| vec![Err(problem); answers.len()])
    }
}
