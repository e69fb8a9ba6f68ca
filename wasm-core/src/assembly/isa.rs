//! The instruction sets, and all that the rest of the core needs to know of their syntax.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::aarch64;
use super::syntax::{Definitions, Register, Syntax, SyntaxError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Isa {
    Aarch64,
}

impl Isa {
    /// Its folder under `models/`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Aarch64 => "aarch64",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Aarch64 => "AArch64",
        }
    }

    pub fn parse(self, text: &str, definitions: &Definitions) -> Result<Syntax, SyntaxError> {
        match self {
            Self::Aarch64 => aarch64::parse(text, definitions),
        }
    }

    pub fn respell(self, syntax: &Syntax) -> Option<Syntax> {
        match self {
            Self::Aarch64 => aarch64::respell(syntax),
        }
    }

    /// The ways to write a mnemonic of the table.
    pub fn spellings(self, mnemonic: &str) -> Vec<String> {
        match self {
            Self::Aarch64 => aarch64::spellings(mnemonic),
        }
    }

    pub fn vocabulary(self) -> Vec<String> {
        match self {
            Self::Aarch64 => aarch64::vocabulary(),
        }
    }

    pub fn register(self, name: &str) -> Option<Register> {
        match self {
            Self::Aarch64 => aarch64::names::register(name),
        }
    }

    pub fn register_name(self, register: Register) -> String {
        match self {
            Self::Aarch64 => aarch64::names::register_name(register),
        }
    }

    /// A register that always reads the same carries no dependence.
    pub fn is_constant(self, register: Register) -> bool {
        match self {
            Self::Aarch64 => register == aarch64::names::ZERO,
        }
    }
}
