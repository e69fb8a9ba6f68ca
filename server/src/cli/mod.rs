//! The commands that print a report.

pub mod analyze;
pub mod errors;
mod input;
pub mod models;
mod report;
