//! What the engines and passes ask of an instruction's [`Meaning`].

use super::syntax::Register;
use super::table::{Access, Meaning};

impl Meaning {
    /// All that it reads, whatever the position.
    pub fn inputs(&self) -> impl DoubleEndedIterator<Item = &Access> + Clone {
        self.reads.iter().flatten()
    }

    pub fn outputs(&self) -> impl DoubleEndedIterator<Item = &Access> + Clone {
        self.writes.iter().flatten()
    }

    /// Its inputs, then its outputs.
    pub fn accesses(&self) -> impl Iterator<Item = &Access> {
        self.inputs().chain(self.outputs())
    }

    /// Whether it reads any part of `register`.
    pub fn reads_from(&self, register: Register) -> bool {
        self.inputs().any(|read| read.register == register)
    }

    pub fn writes_to(&self, register: Register) -> bool {
        self.outputs().any(|write| write.register == register)
    }

    pub fn accesses_memory(&self) -> bool {
        self.loads || self.stores
    }

    /// A branch, a jump or a return.
    pub fn leaves(&self) -> bool {
        self.branches || !self.falls_through
    }

    /// One of those, or a call.
    pub fn transfers_control(&self) -> bool {
        self.leaves() || self.calls
    }
}
