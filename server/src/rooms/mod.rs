//! Live rooms, between the store and the routes. docs/rooms.md says what they do, and docs/http-api.md how.
//!
//! A change is written to the store, which tells every process. Each then reads the room once into a `snapshot`, and
//! each `stream` sends its client the parts of the latest snapshot that the client lacks.

pub mod events;
pub(crate) mod judge;
pub(crate) mod live;
pub(crate) mod results;
mod snapshot;
pub(crate) mod stream;
