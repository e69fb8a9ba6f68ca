//! Pipescope's simulator. It does no I/O and reads no clock, so it runs alike natively and in wasm.
//!
//! ```text
//! Scenario ─► Listing + Model ─► Program ─► engine ─► Trace ─► analyses ─► views
//! ```

pub mod analysis;
pub mod assembly;
pub mod assume;
mod circuits;
pub mod compare;
pub mod cpu;
pub mod diagnostic;
pub mod edit;
pub mod effects;
pub mod execute;
pub mod experiment;
pub mod export;
pub mod gpu;
pub mod itinerary;
pub mod lesson;
pub mod limits;
mod lists;
pub mod model;
pub mod program;
pub mod run;
pub mod scenario;
pub mod schedule;
pub mod text;
pub mod textbook;
pub mod trace;
pub mod view;
#[cfg(target_arch = "wasm32")]
mod wasm;
pub mod wavefronts;
