//! A warp's wait, in words.

use super::GpuViewer;
use crate::analysis::words;
use crate::gpu::model::Class;
use crate::trace::{Cause, Row, Wait, WarpCause};

impl GpuViewer {
    /// For example "waits 9 cycles for %f2 from line 31".
    pub(super) fn explain(&self, row: Row, wait: Wait) -> String {
        let (kernel, origins) = (&self.run.job.kernel, &self.record().origins);
        let blocker = origins.get(wait.blocker as usize);
        let (line, warp) = blocker.map_or((0, 0), |origin| (kernel.line(origin.pc), origin.warp));
        let name = |register: u16| &kernel.register(origins[row as usize].pc, register.into()).name;
        let cycles = words::count(wait.end - wait.start, "cycle");
        let Cause::Warp(cause) = wait.cause else { return format!("waits {cycles}") };
        match cause {
            WarpCause::Register(register) => format!("waits {cycles} for {} from line {line}", name(register)),
            WarpCause::Load(register) => format!("waits {cycles} for memory: {} from line {line}", name(register)),
            WarpCause::MemoryOrder => format!("waits {cycles} for memory: line {line} holds the whole warp"),
            WarpCause::Slots(class) => {
                format!(
                    "waits {cycles} for a busy {} unit, behind line {line} of warp {warp}",
                    Class::ALL[usize::from(class)].name()
                )
            }
            WarpCause::NotChosen if blocker.is_some() => {
                format!("is ready for {cycles}, but its scheduler chooses others, last warp {warp}")
            }
            WarpCause::NotChosen => format!("is ready for {cycles}, but is not in its scheduler's active set"),
            WarpCause::Barrier => format!("waits {cycles} at the barrier on line {line}, for the rest of its block"),
            WarpCause::Fetch => format!("waits {cycles} for its next instruction to be fetched"),
        }
    }
}
