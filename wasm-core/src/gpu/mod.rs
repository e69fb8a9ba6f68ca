//! Warps on one GPU multiprocessor: PTX is executed for its values, and timed as it goes.

mod arguments;
mod execute;
pub mod job;
pub mod launch;
pub mod microbenchmarks;
pub mod model;
mod occupancy;
mod ptx;
pub mod report;
mod sm;
mod suggest;
pub mod sweep;
mod verdict;
pub mod view;

/// Whether a source is PTX rather than a CPU's assembly.
pub fn is_ptx(source: &str) -> bool {
    crate::assembly::lines::split(source).any(|line| {
        matches!(line.split_whitespace().take(2).collect::<Vec<_>>()[..], [".entry", ..] | [".visible", ".entry", ..])
    })
}
