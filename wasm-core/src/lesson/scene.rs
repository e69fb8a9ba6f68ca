//! A Scenario that has run, as pointers and questions see it: a loop and a kernel alike.

use std::rc::Rc;

use itertools::Itertools;

use super::LineName;
use crate::analysis::words;
use crate::assembly::isa::Isa;
use crate::assembly::lines;
use crate::assembly::table::Table;
use crate::diagnostic::Diagnostic;
use crate::experiment::{Finished, Simulated, Subject};
use crate::gpu::job::GpuJob;
use crate::gpu::launch::Launch;
use crate::lists::Lists;
use crate::model::Model;
use crate::scenario::{AnyModel, Scenario, View};
use crate::schedule::Scheduler;
use crate::trace::{Cycle, Row};
use crate::view::timeline::{self, TimelineRow};

/// Gives an instruction set's table.
pub type Tables<'a> = &'a dyn Fn(Isa) -> Rc<Table>;

pub struct Scene {
    pub(super) run: Rc<Finished>,
    /// Before the Scenario's changes; none for a kernel.
    cpu: Option<(Model, Rc<Table>)>,
}

/// One run of one line.
pub(super) struct Instance {
    pub line: u32,
    pub text: String,
    pub timing: TimelineRow,
    /// The timeline's row: itself, or its warp.
    pub selection: Row,
    /// Such as " in iteration #2", unless there is no other.
    pub place: String,
    pub stages: Vec<(&'static str, Cycle)>,
}

impl Instance {
    /// Without a name, its issue; on five stages, where nothing is called that, the start of its execution.
    pub fn stage(&self, name: Option<&str>) -> Result<(&'static str, Cycle), Diagnostic> {
        let find = |name: &str| self.stages.iter().find(|(own, _)| *own == name).copied();
        name.map_or_else(|| find("issue").or_else(|| find("execute")), find).ok_or_else(|| {
            let known = words::list(self.stages.iter().map(|(name, _)| format!("`{name}`")));
            Diagnostic::new(format!("this machine has no stage `{}`; it has {known}", name.unwrap_or_default()))
        })
    }
}

impl Scene {
    pub fn new(scenario: &Scenario, model: &str, tables: Tables) -> Result<Self, Vec<Diagnostic>> {
        scenario.check_size()?;
        let in_model = |error| Diagnostic::new(format!("in the model: {error}"));
        let (own, text) = (Scenario { lesson: None, ..scenario.clone() }, model.to_owned());
        let (subject, cpu) = match AnyModel::read(model, &scenario.model).map_err(in_model)? {
            AnyModel::Cpu(cpu) if scenario.launch != Launch::default() => {
                return Err(Diagnostic::new(format!("a launch is for PTX, which {} does not run", cpu.title)).into());
            }
            AnyModel::Cpu(cpu) => {
                let table = tables(cpu.isa);
                (Subject::of_loop(own, text, Model::clone(&cpu), table.clone()), Some((*cpu, table)))
            }
            AnyModel::Gpu(_) => (Subject::of_kernel(own.clone(), text, GpuJob::as_on_the_page(own, model)?), None),
        };
        let scene = Self { run: subject.run(true)?, cpu };
        if let (Simulated::Loop(job, _), Some(name)) = (&scene.run.run, &scenario.region) {
            job.region(name)?;
        }
        Ok(scene)
    }

    pub fn scenario(&self) -> &Scenario {
        &self.run.subject.scenario
    }

    pub fn verdict(&self) -> String {
        self.run.measure().verdict
    }

    /// The same machine on other code.
    pub(super) fn rerun(&self, scenario: &Scenario) -> Result<Self, Vec<Diagnostic>> {
        let (model, table) = self.cpu()?;
        let text = self.run.subject.model_text.clone();
        let run = Subject::of_loop(scenario.clone(), text, model.clone(), table.clone()).run(true)?;
        Ok(Self { run, cpu: self.cpu.clone() })
    }

    fn cpu(&self) -> Result<&(Model, Rc<Table>), Diagnostic> {
        self.cpu.as_ref().ok_or_else(|| Diagnostic::new("a PTX kernel cannot be scheduled"))
    }

    pub(super) fn scheduler(&self) -> Result<Scheduler, Vec<Diagnostic>> {
        let (model, table) = self.cpu()?;
        Scheduler::new(self.scenario(), model.clone(), table)
    }

    /// Each instruction's line and text, in the order of the run.
    pub(super) fn lines(&self) -> Vec<(u32, &str)> {
        match &self.run.run {
            Simulated::Loop(_, run) => run.report.analysis.lines.iter().map(|it| (it.line, &*it.text)).collect(),
            Simulated::Kernel(_, report) => report.lines.iter().map(|it| (it.line, &*it.text)).collect(),
        }
    }

    /// The number of a line that runs.
    pub(super) fn line(&self, name: &LineName) -> Result<u32, Diagnostic> {
        let running = self.lines().into_iter().map(|(line, _)| line).ordered().dedup().collect_vec();
        let wanted = match name {
            LineName::Number(line) if running.contains(line) => return Ok(*line),
            LineName::Number(line) => return Err(Diagnostic::new(format!("line {line} of the source does not run"))),
            LineName::Text(text) => text.split_whitespace().join(" "),
        };
        let source = lines::split(&self.scenario().source).collect_vec();
        let text = |line: &u32| source.get(*line as usize - 1).map(|text| text.split_whitespace().join(" "));
        let found = running.into_iter().filter(|line| text(line).is_some_and(|text| text.contains(&wanted)));
        match found.collect_vec()[..] {
            [line] => Ok(line),
            [] => Err(Diagnostic::new(format!("no line that runs has `{wanted}`"))),
            ref all => Err(Diagnostic::new(format!("{} have `{wanted}`; give more of the line", words::lines(all)))),
        }
    }

    /// A row of a loop's timeline.
    pub(super) fn row(&self, row: Row) -> Result<Instance, Diagnostic> {
        let Simulated::Loop(job, run) = &self.run.run else {
            return Err(Diagnostic::new("a kernel has no timing table; ask for a cycle"));
        };
        if self.run.wavefronts().is_some() {
            return Err(Diagnostic::new("a line's cycles are those of one wavefront; set `Wavefronts` to 1"));
        }
        let (timing, line) = (timeline::row(run, row, Some(&job.model)), run.program.line_of(row));
        let all = [
            ("dispatch", timing.dispatched),
            ("issue", timing.issued),
            ("finish", timing.executed),
            ("retire", timing.retired),
        ];
        let stages = match timing.steps.is_empty() {
            true if job.model.parameters.is_out_of_order() => all.into(),
            true => all[1..3].into(),
            false => timing.steps.clone(),
        };
        let repeats = run.report.iterations > 1;
        let place = if repeats { format!(" in iteration #{}", timing.iteration) } else { String::new() };
        let text = run.report.analysis.lines[timing.index].text.clone();
        Ok(Instance { line, text, timing, selection: row, place, stages })
    }

    pub(super) fn instance(&self, name: &LineName, iteration: u32, warp: u32) -> Result<Instance, Diagnostic> {
        let line = self.line(name)?;
        let text = self.lines().into_iter().find(|(own, _)| *own == line).map_or("", |(_, text)| text);
        let rows = match &self.run.run {
            Simulated::Kernel(viewer, _) => viewer.runs_of(line, warp as usize),
            Simulated::Loop(..) if warp > 0 => return Err(Diagnostic::new("only a PTX kernel has warps")),
            Simulated::Loop(_, run) => {
                // A pseudo-instruction stands for its first part.
                let is_first = |row: &Row| {
                    let own = &run.report.analysis.lines[run.program.index(*row)];
                    own.line == line && own.text == text
                };
                (0..run.trace.rows()).filter(is_first).collect()
            }
        };
        let warp_name = if self.run.is_kernel() { format!(" in warp {warp}") } else { String::new() };
        let row = *rows.get(iteration as usize).ok_or_else(|| {
            let times = words::count(rows.len() as u32, "time");
            Diagnostic::new(format!("line {line} runs {times}{warp_name}, so it has no iteration {iteration}"))
        })?;
        let run = if rows.len() > 1 { format!(" on its run #{iteration}") } else { String::new() };
        let Simulated::Kernel(viewer, _) = &self.run.run else {
            let own = self.row(row)?;
            return Ok(if own.place.is_empty() { Instance { place: run, ..own } } else { own });
        };
        let timing = viewer.row(row);
        let stages = vec![("issue", timing.issued), ("writeback", timing.retired)];
        Ok(Instance { line, text: text.to_owned(), timing, selection: warp, place: warp_name + &run, stages })
    }

    /// The run itself, at a cell of its timeline.
    pub(super) fn view_at(&self, cycle: Cycle, selection: Option<Row>) -> View {
        let own = &self.scenario().view;
        let tab = own.tab.clone().filter(|_| own.page.is_none());
        View { cycle, selection, tab, table: own.table, ..View::default() }
    }
}
