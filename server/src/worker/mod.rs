//! The core's work on what users send. Each task runs in a process of its own, so that one which takes too much time or
//! memory can be stopped without harm to the server.

mod exam;
mod task;

use std::num::NonZero;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result};
use pipescope_core::lesson::Answer;
use pipescope_core::model::Target;
use pipescope_core::scenario::Scenario;
use serde::de::DeserializeOwned;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::sync::Semaphore;
use tokio::time::timeout;

pub use exam::{Exam, Marks};
pub use task::work;

use crate::store::Posing;
use task::Task;

/// It makes the binary a worker.
pub const ARGUMENT: &str = "--worker";
pub const TASK_TIME: Duration = Duration::from_secs(3);
const QUEUE_TIME: Duration = Duration::from_secs(10);

pub struct Workers {
    program: PathBuf,
    turns: Semaphore,
}

/// Why a task has no answer.
pub enum Stopped {
    Busy,
    OverLimit,
}

impl Workers {
    pub fn new() -> Result<Self> {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Ok(Self { program: std::env::current_exe()?, turns: Semaphore::new(cores) })
    }

    /// None if the Scenario does not run, or not within the limits.
    pub async fn verdict(&self, scenario: Scenario, model: String) -> Option<String> {
        self.run(Task::Verdict { scenario: scenario.into(), model }).await.ok()?
    }

    /// What the model runs and its title, or what is wrong with it.
    pub async fn describe(&self, name: String, text: String) -> Result<Result<(Target, String), String>, Stopped> {
        self.run(Task::Describe { name, text }).await
    }

    /// What students see of a question, and its solution; or why it cannot be asked.
    pub async fn pose(&self, exam: Exam) -> Result<Result<Posing, String>, Stopped> {
        self.run(Task::Pose(exam.into())).await
    }

    pub async fn judge(&self, exam: Exam, answers: Vec<Answer>) -> Result<Marks, Stopped> {
        self.run(Task::Judge(exam.into(), answers)).await
    }

    async fn run<T: DeserializeOwned>(&self, task: Task) -> Result<T, Stopped> {
        let _turn = timeout(QUEUE_TIME, self.turns.acquire()).await.map_err(|_| Stopped::Busy)?;
        let answer = timeout(TASK_TIME, self.ask(task)).await.context("it ran out of time").flatten();
        answer.inspect_err(|error| tracing::warn!("a worker gave no answer: {error}")).map_err(|_| Stopped::OverLimit)
    }

    async fn ask<T: DeserializeOwned>(&self, task: Task) -> Result<T> {
        let input = tokio::task::spawn_blocking(move || serde_json::to_vec(&task)).await??;
        let mut command = Command::new(&self.program);
        // A panic's message could carry users' code into the log.
        command.arg(ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).kill_on_drop(true);
        let mut child = command.spawn()?;
        child.stdin.take().context("it has no input")?.write_all(&input).await?;
        let output = child.wait_with_output().await?;
        serde_json::from_slice(&output.stdout).ok().with_context(|| output.status.to_string())
    }
}
