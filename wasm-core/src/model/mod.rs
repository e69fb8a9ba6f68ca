//! A machine as data: its parameters, its units, and the timing of each instruction on it.

mod catalogue;
mod figures;
mod file;
pub mod itinerary;
mod keys;
pub mod misses;
mod names;
mod opcodes;
mod overlay;
mod parameters;
mod patterns;
pub(crate) mod place;
mod renaming;
pub mod rules;
pub mod settings;
mod unedited;

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub use catalogue::{Catalogue, CatalogueEntry, Target};
pub use figures::{Figure, Figures};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use file::File;
pub use keys::Key;
pub use names::Names;
pub use overlay::overlays_for;
pub use parameters::Parameters;
pub(crate) use place::read_toml;
pub use renaming::{Pool, RegisterFile, Traits};
pub(crate) use unedited::Unedited;

use crate::assembly::condition::Condition;
use crate::assembly::isa::Isa;
use crate::assembly::listing::Instruction;
use crate::assembly::table::{Table, mnemonic_of};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::textbook::{Conventions, Engine};
use opcodes::Opcodes;
use patterns::Pattern;
use place::{At, Fault};
use rules::Rules;

/// An index into [`Model::resources`], and a bit in masks of resources.
pub type ResourceId = u8;
/// An index into [`Model::units`], and a bit in masks of units.
pub type UnitId = u8;

#[derive(Clone, Debug)]
pub struct Model {
    pub name: String,
    pub title: String,
    pub isa: Isa,
    pub origin: Option<String>,
    pub note: Option<String>,
    /// The title of the CPU whose model this is, if it is not this CPU's own.
    pub borrows: Option<String>,
    /// The CPUs that borrow its file, each with the features that it lacks.
    pub borrowers: Arc<IndexMap<String, Vec<String>>>,
    pub parameters: Parameters,
    /// Without one, `MicroOpBufferSize` chooses between the in-order and the out-of-order engine.
    pub engine: Option<Engine>,
    /// Whether its file has an engine or conventions.
    pub is_for_teaching: bool,
    pub conventions: Conventions,
    pub resources: Vec<Resource>,
    pub units: Vec<Unit>,
    pub traits: Arc<Traits>,
    pub register_files: Arc<IndexMap<String, RegisterFile>>,
    pub rules: Arc<Rules>,
    /// By opcode or mnemonic.
    pub instructions: IndexMap<String, Figures>,
    /// From the Scenario; no file has any.
    pub misses: misses::Misses,
    classes: Arc<Vec<Class>>,
    index: Arc<Index>,
}

/// Which class an instruction has.
#[derive(Debug)]
struct Index {
    opcodes: Opcodes,
    variants: HashMap<String, Vec<Variant>>,
    patterns: Vec<Pattern>,
}

/// A kind of unit, of which there may be several, or a group of such kinds.
#[derive(Clone, Debug)]
pub struct Resource {
    pub name: String,
    pub is_group: bool,
    /// The kinds of unit that can serve it, as a mask of resources.
    pub members: u64,
    pub units: u64,
    /// Entries in its queue, where instructions wait from dispatch to issue. With none, it is reserved from an
    /// instruction's dispatch until that lets go of it.
    pub buffer: Option<u32>,
    pub roles: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Unit {
    pub name: String,
    pub resource: ResourceId,
}

/// The timing that a set of instructions shares.
#[derive(Clone, Debug, Default)]
pub struct Class {
    pub name: String,
    pub latency: u32,
    pub micro_ops: u32,
    /// With a reservation table, its totals.
    pub uses: Vec<Use>,
    /// See [`Class::itinerary`]. Any other change of `uses` drops it.
    pub table: Vec<Stage>,
    /// Of the cycles in `uses`, those that pass before it takes the resource.
    pub acquire: Vec<Use>,
    /// By position among the instruction's writes. The others take `latency`.
    pub results: Vec<Write>,
    pub read_advance: Vec<ReadAdvance>,
    pub begin_group: bool,
    pub end_group: bool,
    pub retire_out_of_order: bool,
    pub guess: bool,
    /// Figures that no correction replaces.
    pub fixed: Vec<Figure>,
    /// Whether it takes instructions by a pattern, and so cannot know the positions of their writes.
    pub by_pattern: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    pub resource: ResourceId,
    pub cycles: u32,
}

/// One unit of `resource`, held for `cycles` from `start` cycles after the issue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stage {
    pub resource: ResourceId,
    pub start: u32,
    pub cycles: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Write {
    pub latency: u32,
    /// The forwarding path that the result is on.
    pub bypass: Option<u32>,
}

/// A read that needs its value `cycles` after the instruction issues.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ReadAdvance {
    /// Its position among the instruction's reads, from 1.
    pub read: usize,
    pub cycles: i32,
    /// The bypasses to which this applies; none for all results.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub from: Vec<u32>,
}

/// A class that an opcode has only with some operands.
#[derive(Clone, Debug)]
struct Variant {
    form: Option<String>,
    when: Condition,
    class: Option<usize>,
}

impl Resource {
    /// Whether every unit that can serve `other` can serve this group too.
    pub fn encloses(&self, other: &Self) -> bool {
        self.is_group && other.members & !self.members == 0
    }
}

impl Class {
    /// Its reservation table.
    pub fn stages(&self) -> Vec<Stage> {
        let from_issue = |entry: &Use| Stage { resource: entry.resource, start: 0, cycles: entry.cycles };
        self.itinerary().map_or_else(|| self.uses.iter().map(from_issue).collect(), <[Stage]>::to_vec)
    }

    /// Takes one cycle off its use of `resource`. Returns whether it had one.
    pub fn spare(&mut self, resource: ResourceId) -> bool {
        let entry = self.uses.iter_mut().find(|entry| entry.resource == resource);
        let spared = entry.map(|entry| entry.cycles -= 1).is_some();
        self.uses.retain(|entry| entry.cycles > 0);
        if spared {
            self.table.clear();
        }
        spared
    }

    pub fn charge(&mut self, added: Use) {
        self.table.clear();
        match self.uses.iter_mut().find(|entry| entry.resource == added.resource) {
            Some(entry) => entry.cycles += added.cycles,
            None => self.uses.push(added),
        }
    }

    /// Results that came last still do.
    pub fn set_latency(&mut self, latency: u32) {
        for result in &mut self.results {
            result.latency = if result.latency == self.latency { latency } else { result.latency.min(latency) };
        }
        self.latency = latency;
    }

    /// Every result then comes `cycles` earlier.
    pub fn shorten(&mut self, cycles: u32) {
        self.latency = self.latency.saturating_sub(cycles);
        self.results.iter_mut().for_each(|result| result.latency = result.latency.saturating_sub(cycles));
    }

    pub fn result(&self, position: usize) -> Write {
        self.results.get(position).copied().unwrap_or(Write { latency: self.latency, bypass: None })
    }

    /// How many cycles early the read at `position` may take `result`.
    pub fn advance(&self, position: usize, result: Write) -> i32 {
        let entries = self.read_advance.iter().filter(|advance| advance.read == position + 1);
        let mut matching = entries
            .filter(|advance| advance.from.is_empty() || result.bypass.is_some_and(|b| advance.from.contains(&b)));
        matching.next().map_or(0, |advance| advance.cycles)
    }
}

impl Model {
    /// Reads a model file, as the model of `cpu` if the file lists that among its borrowers.
    pub fn read(text: &str, cpu: Option<&str>) -> Result<Self, Diagnostic> {
        file::read(text, cpu)
    }

    /// Whether the in-order engine runs it.
    pub fn issues_in_order(&self) -> bool {
        self.engine.is_none() && !self.parameters.is_out_of_order()
    }

    /// That `table` has the instructions that this model, read from `text`, names.
    pub fn check_names(&self, text: &str, table: &Table) -> Result<(), Diagnostic> {
        self.check_instructions(table).map_err(|fault| fault.placed(text))
    }

    pub(crate) fn check_instructions(&self, table: &Table) -> Result<(), Fault> {
        for Pattern { mnemonics, class, .. } in &self.index.patterns {
            for name in mnemonics.iter().flat_map(Names::plain).sorted() {
                table.check_mnemonic(name).at(&["classes", &self.classes[*class].name, "mnemonics", name])?;
            }
        }
        self.instructions.keys().try_for_each(|name| table.check_instruction(name).at_name(&["instructions", name]))
    }

    pub fn resource(&self, id: ResourceId) -> &Resource {
        &self.resources[usize::from(id)]
    }

    /// The hardware's, where a rule gives it.
    pub fn rename_width(&self) -> u32 {
        self.rules.rename.last().map_or(self.parameters.issue_width, |rule| rule.width)
    }

    pub fn resource_named(&self, name: &str) -> Option<ResourceId> {
        self.resources.iter().position(|resource| resource.name == name).map(|id| id as ResourceId)
    }

    /// The register files, then the load queue and the store queue.
    pub fn pools(&self) -> Vec<Pool> {
        let files = self.register_files.iter().map(|(name, file)| (format!("{name} register file"), file.size));
        let (loads, stores) = (self.parameters.load_queue_size, self.parameters.store_queue_size);
        let queues = [("load queue".to_owned(), loads), ("store queue".to_owned(), stores)];
        files.chain(queues).map(|(name, size)| Pool { name, size }).collect()
    }

    /// A `mode` such as `m2/e32` goes from the general to the particular, and the model may stop at any `/`.
    pub fn class_of(&self, instruction: &Instruction, mode: Option<&str>) -> Option<&Class> {
        let (opcode, classes) = (&instruction.meaning.opcode, &self.classes);
        let Index { opcodes, variants, patterns } = &*self.index;
        let mut modes = std::iter::successors(mode, |mode| Some(mode.rsplit_once('/')?.0));
        let timed = instruction.context.timed_as.as_ref().unwrap_or(opcode);
        if let Some(class) = modes.find_map(|mode| opcodes.class(&format!("{timed}@{mode}"))) {
            return Some(&classes[class]);
        }
        let applies = |variant: &&Variant| {
            variant.form.as_ref().is_none_or(|form| *form == instruction.form)
                && variant.when.holds(&instruction.operands)
        };
        let variant = variants.get(opcode).and_then(|variants| variants.iter().find(applies));
        let matching = || patterns.iter().find(|pattern| pattern.matches(instruction)).map(|pattern| pattern.class);
        let listed = || opcodes.class(opcode).or_else(matching);
        variant.map_or_else(listed, |variant| variant.class).map(|class| &classes[class])
    }

    /// The class whose `opcodes` has this one.
    pub fn class_listing(&self, opcode: &str) -> Option<&Class> {
        self.index.opcodes.class(opcode).map(|class| &self.classes[class])
    }

    pub fn classes(&self) -> &[Class] {
        &self.classes
    }

    /// For each class by name, those of its opcodes that are `wanted`, in order.
    pub fn opcodes_by_class(&self, wanted: impl Fn(&str) -> bool) -> HashMap<&str, Vec<&str>> {
        let found = self.index.opcodes.all().filter(|(opcode, _)| wanted(opcode)).sorted();
        found.map(|(opcode, class)| (self.classes[class].name.as_str(), opcode)).into_group_map()
    }

    /// The entries of `[instructions]` for this one: its mnemonic's, then its opcode's.
    pub fn figures_of(&self, instruction: &Instruction) -> impl Iterator<Item = &Figures> {
        let names = [mnemonic_of(&instruction.form), &instruction.meaning.opcode];
        names.map(|name| self.instructions.get(name)).into_iter().flatten()
    }

    /// Gives `class` the figures that `[instructions]` has for this one.
    pub fn overrule(&self, instruction: &Instruction, class: &mut Class) {
        for figures in self.figures_of(instruction) {
            figures.apply(class, &self.resources).expect("they were checked as they were set");
        }
    }

    pub fn depends_on_operands(&self, opcode: &str) -> bool {
        self.index.variants.contains_key(opcode)
    }
}

/// Numbers the units, of which each resource that is no group has its entry of `counts`.
fn lay_out_units(resources: &mut [Resource], counts: &[u32]) -> Result<Vec<Unit>, Diagnostic> {
    let mut units = Vec::new();
    for ((id, Resource { name, .. }), &count) in (0..).zip(&*resources).zip(counts).filter(|((_, r), _)| !r.is_group) {
        let unit_name = |copy| if count == 1 { name.clone() } else { format!("{name}.{copy}") };
        units.extend((0..count).map(|copy| Unit { name: unit_name(copy), resource: id }));
    }
    place::in_range(|| "the number of units".to_owned(), units.len() as u32, 1, limits::UNITS as u32)?;
    for resource in resources {
        let own = units.iter().positions(|unit| resource.members >> unit.resource & 1 != 0);
        resource.units = own.map(|unit| 1 << unit).sum();
    }
    Ok(units)
}

/// The positions of the set bits, from the lowest.
pub fn bits(mut mask: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(bit)
    })
}
