//! A kernel's run, for export.

use itertools::Itertools;

use super::GpuViewer;
use crate::export::recording::{Heading, Instance, Recording, Stall};
use crate::lists::Lists;
use crate::model::UnitId;
use crate::trace::{Cause, Row, Trace, WarpCause};

impl Recording for GpuViewer {
    fn heading(&self) -> Heading {
        let report = self.run.report();
        Heading {
            title: format!("{}: {}", self.run.job.model.title, report.entry),
            verdict: report.verdict,
            cycles: report.cycles,
            traced: self.record().untraced_from,
            threads: Some("warp"),
            period: None,
            milestones: vec!["issued", "entered_unit", "written_back"],
        }
    }

    fn trace(&self) -> &Trace {
        &self.record().trace
    }

    fn instance(&self, row: Row) -> Instance {
        let (trace, origin) = (self.trace(), self.record().origins[row as usize]);
        let instruction = self.run.job.kernel.instruction(origin.pc);
        let stalls = trace.waits(row).map(|wait| Stall::new(wait, wait.cause.kind(), self.explain(row, wait)));
        // A kernel's trace names a producer only where it was waited for.
        let awaited =
            trace.waits(row).filter(|w| matches!(w.cause, Cause::Warp(WarpCause::Register(_) | WarpCause::Load(_))));
        let mut instance = Instance::of_thread(trace, row, origin.warp.into(), stalls.collect());
        instance.milestones.pop();
        Instance {
            line: instruction.span.line,
            text: instruction.text.clone(),
            producers: awaited.map(|wait| wait.blocker).distinct().collect(),
            ..instance
        }
    }

    fn unit(&self, unit: UnitId) -> String {
        let classes = self.run.job.model.units().take(usize::from(unit) + 1).collect_vec();
        let Some((class, before)) = classes.split_last() else { return String::new() };
        format!("{}.{}", class.name(), before.iter().filter(|other| *other == class).count())
    }

    fn thread(&self, row: Row) -> Option<u32> {
        Some(self.record().origins[row as usize].warp.into())
    }
}
