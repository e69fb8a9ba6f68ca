//! Which operands of the text an opcode writes and reads.

use anyhow::{Context, Result};
use itertools::Itertools;
use pipescope_core::assembly::syntax::{Register, Value};

use crate::sample::{ISA, Sample};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Place {
    Operand(usize),
    Fixed(Register),
}

/// One entry for each of LLVM's operands, in its order, since latencies and read advances go by position.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Flow {
    pub opcode: usize,
    writes: Vec<Vec<Place>>,
    reads: Vec<Vec<Place>>,
}

/// `Q0_Q1` is two registers; `-` is none.
fn registers(names: &str) -> Result<Vec<Vec<Register>>> {
    let register = |name: &str| {
        let name = if name.starts_with("ZA") { "za".to_owned() } else { name.to_lowercase() };
        ISA.register(&name).with_context(|| format!("LLVM has a register `{name}` that the lexer lacks"))
    };
    // The 64-byte loads and stores name only the first of their eight.
    let named = |tuple: &str| if tuple.split('_').count() > 4 { 1 } else { 4 };
    let tuple = |tuple: &str| tuple.split('_').take(named(tuple)).filter(|name| *name != "-").map(register).collect();
    names.split_whitespace().map(tuple).collect()
}

impl Flow {
    /// Where a register stands twice, as a tied one does, the first is written and the last is read.
    fn of(sample: &Sample) -> Result<Self> {
        let places = |names: &str, first: bool| -> Result<Vec<Vec<Place>>> {
            let place = |register: Register| {
                let mut operands = sample.values.iter().positions(|value| *value == Value::Register(register));
                let operand = if first { operands.next() } else { operands.next_back() };
                operand.map_or(Place::Fixed(register), Place::Operand)
            };
            Ok(registers(names)?.into_iter().map(|tuple| tuple.into_iter().map(place).collect()).collect())
        };
        let (writes, reads) = (places(&sample.llvm.writes, true)?, places(&sample.llvm.reads, false)?);
        Ok(Self { opcode: sample.llvm.opcode, writes, reads })
    }

    fn explains(&self, sample: &Sample) -> Result<bool> {
        let matches = |places: &[Vec<Place>], names: &str| -> Result<bool> {
            let value = |place: &Place| match *place {
                Place::Operand(index) => sample.values[index],
                Place::Fixed(register) => Value::Register(register),
            };
            let wanted = registers(names)?.into_iter().flatten().map(Value::Register);
            Ok(places.iter().flatten().map(value).eq(wanted))
        };
        Ok(self.opcode == sample.llvm.opcode
            && matches(&self.writes, &sample.llvm.writes)?
            && matches(&self.reads, &sample.llvm.reads)?)
    }

    /// The table's two columns.
    pub fn columns(&self) -> [String; 2] {
        let place = |place: &Place| match *place {
            Place::Operand(index) => format!("${}", index + 1),
            Place::Fixed(register) => ISA.register_name(register),
        };
        let entry =
            |tuple: &Vec<Place>| if tuple.is_empty() { "-".to_owned() } else { tuple.iter().map(place).join("+") };
        [&self.writes, &self.reads]
            .map(|places| places.iter().map(entry).join(" ").trim_end_matches(['-', ' ']).to_owned())
    }
}

/// A flow for each sample. The most varied come first, so a later sample's equal registers mislead nothing.
pub fn flows(samples: &[Sample]) -> Result<Vec<Flow>> {
    let mut known: Vec<Flow> = Vec::new();
    let mut flow_of = |sample: &Sample| {
        for flow in &known {
            if flow.explains(sample)? {
                return Ok(flow.clone());
            }
        }
        known.push(Flow::of(sample)?);
        Flow::of(sample)
    };
    samples.iter().map(&mut flow_of).collect()
}
