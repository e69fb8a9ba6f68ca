//! The core's work on what users send. Each task runs in a process of its own, so that one which takes too much time or
//! memory can be stopped without harm to the server.

use std::io;
use std::num::NonZero;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result};
use pipescope_core::gpu::job::GpuJob;
use pipescope_core::lesson::Answer;
use pipescope_core::model::{Model, Target};
use pipescope_core::scenario::{AnyModel, Scenario};
use pipescope_core::view::Viewer;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use crate::rooms::judge::{Exam, Marks};
use crate::store::Posing;

pub const TASK_TIME: Duration = Duration::from_secs(3);
const QUEUE_TIME: Duration = Duration::from_secs(10);
#[cfg(target_os = "linux")]
const TASK_BYTES: u64 = 1 << 30;
const VERDICT_LENGTH: usize = 300;

#[derive(Serialize, Deserialize)]
enum Task {
    Verdict { scenario: Box<Scenario>, model: String, target: Option<Target> },
    Describe { name: String, text: String },
    Pose(Box<Exam>),
    Judge(Box<Exam>, Vec<Answer>),
}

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

    /// None if the Scenario does not run, or not within the limits. A known `target` saves reading the model twice.
    pub async fn verdict(&self, scenario: Scenario, model: String, target: Option<Target>) -> Option<String> {
        self.run(Task::Verdict { scenario: scenario.into(), model, target }).await.ok()?
    }

    /// What the model runs and its title, or what is wrong with it.
    pub async fn describe(&self, name: String, text: String) -> Result<Result<(Target, String), String>, Stopped> {
        self.run(Task::Describe { name, text }).await
    }

    /// What students see of a question, and its solution; or why it cannot be asked.
    pub(crate) async fn pose(&self, exam: Exam) -> Result<Result<Posing, String>, Stopped> {
        self.run(Task::Pose(exam.into())).await
    }

    pub(crate) async fn judge(&self, exam: Exam, answers: Vec<Answer>) -> Result<Marks, Stopped> {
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
        command.arg("worker").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).kill_on_drop(true);
        let mut child = command.spawn()?;
        child.stdin.take().context("it has no input")?.write_all(&input).await?;
        let output = child.wait_with_output().await?;
        serde_json::from_slice(&output.stdout).ok().with_context(|| output.status.to_string())
    }
}

/// `pipescope worker`: does the task on standard input.
pub fn work() -> Result<String> {
    #[cfg(target_os = "linux")]
    {
        // Either fails only under a limit that is tighter still. The second ends a worker whose server was killed.
        _ = rlimit::Resource::AS.set(TASK_BYTES, TASK_BYTES);
        _ = rlimit::Resource::CPU.set(2 * TASK_TIME.as_secs(), 2 * TASK_TIME.as_secs());
    }
    Ok(match serde_json::from_str(&io::read_to_string(io::stdin())?)? {
        Task::Verdict { scenario, model, target } => {
            let line =
                |text: String| text.replace(char::is_control, " ").chars().take(VERDICT_LENGTH).collect::<String>();
            serde_json::to_string(&verdict(*scenario, &model, target).map(line))?
        }
        Task::Describe { name, text } => {
            let model = AnyModel::read(&text, &name).map_err(|error| error.to_string());
            serde_json::to_string(&model.as_ref().map(|model| (model.target(), model.title())))?
        }
        Task::Pose(exam) => serde_json::to_string(&exam.pose())?,
        Task::Judge(exam, answers) => serde_json::to_string(&exam.judge(&answers))?,
    })
}

fn verdict(scenario: Scenario, model: &str, target: Option<Target>) -> Option<String> {
    let target = target.or_else(|| Some(AnyModel::read(model, &scenario.model).ok()?.target()))?;
    if let Some(isa) = target.isa() {
        let model = Model::read(model, Some(&scenario.model)).ok()?;
        // The steady state does not depend on the number of iterations.
        let viewer = Viewer::new(&Scenario { iterations: 1, ..scenario }, model, &pipescope_models::table(isa)).ok()?;
        return Some(viewer.overview().report.analysis.verdict);
    }
    let mut run = GpuJob::as_on_the_page(scenario, model).ok()?.start(0).ok()?;
    run.advance(u32::MAX).ok()?;
    Some(run.report().verdict)
}
