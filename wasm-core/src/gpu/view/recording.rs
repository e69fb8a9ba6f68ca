//! A kernel's run, for export.

use itertools::Itertools;

use super::GpuViewer;
use crate::export::recording::{Heading, Instance, Recording};
use crate::lists::Lists;
use crate::model::UnitId;
use crate::trace::{Cause, Row, Trace, Wait, WarpCause};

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
        // A kernel's trace names a producer only where it was waited for.
        let is_for_value = |wait: &Wait| matches!(wait.cause, Cause::Warp(WarpCause::Register(_) | WarpCause::Load(_)));
        let producers = self.trace().waits(row).filter(is_for_value).map(|wait| wait.blocker).distinct().collect();
        let mut instance = Instance { producers, ..Instance::of_thread(self, self.trace(), row) };
        instance.milestones.pop();
        instance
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
