//! One warp's registers, local memory and calls, and how an instruction changes them.

use itertools::Itertools;

use super::collective;
use super::memory::Memory;
use super::stack::{Path, Stack};
use crate::diagnostic::Diagnostic;
use crate::gpu::launch::{Shape, coordinates};
use crate::gpu::ptx::kernel::{
    Action, Address, Barrier, FUNCTION_END, FUNCTIONS, Instruction, Kernel, Lanes, Mask, Pc, Place, Register, Source,
    Special, WARP_SIZE,
};
use crate::gpu::ptx::types::Space;
use crate::limits;
use crate::model::bits;
use crate::trace::Cycle;

const ZERO: Lanes = [0; WARP_SIZE];

/// What a warp sees beyond itself.
pub struct Context<'a> {
    pub kernel: &'a Kernel,
    pub shape: &'a Shape,
    pub memory: &'a mut Memory,
    pub shared: &'a mut [u8],
    pub cycle: Cycle,
}

/// What the SM must know of the instruction that a warp has just run.
#[derive(Default)]
pub struct Effect {
    /// The lanes whose guard held.
    pub lanes: Mask,
    /// For a memory instruction, each lane's generic address.
    pub addresses: Lanes,
    pub arrival: Option<Arrival>,
    scratch: [Lanes; 4],
    results: [Lanes; 4],
}

#[derive(Clone, Copy)]
pub struct Arrival {
    pub kind: Barrier,
    pub barrier: u64,
    /// 0 for the whole block.
    pub threads: u64,
    pub ayes: u32,
    pub voters: u32,
}

/// One call in progress; the kernel is the first.
#[derive(Clone, Copy, Default)]
struct Frame {
    function: usize,
    registers: usize,
    local: usize,
    /// How many paths belong to its callers.
    floor: usize,
    call: Pc,
    lanes: Mask,
}

#[derive(Default)]
pub struct Warp {
    pub slot: usize,
    pub block: [u32; 3],
    first_thread: u32,
    pub stack: Stack,
    frame: Frame,
    callers: Vec<Frame>,
    registers: Vec<Lanes>,
    /// Boxed, so that the fields read in every cycle lie close together.
    local: Box<[Vec<u8>; WARP_SIZE]>,
}

fn lanes(mask: Mask) -> impl Iterator<Item = usize> + Clone {
    bits(mask.into())
}

/// The lanes of `mask`, grouped by their value.
fn groups(values: &Lanes, mask: Mask) -> Vec<(u64, Mask)> {
    let with = |value: u64| lanes(mask).filter(|lane| values[*lane] == value).map(|lane| 1 << lane).sum();
    lanes(mask).map(|lane| values[lane]).unique().map(|value| (value, with(value))).collect()
}

impl Warp {
    /// Starts again as warp number `warp` of `block`.
    pub fn start(&mut self, kernel: &Kernel, shape: &Shape, block: [u32; 3], warp: u32) {
        (self.block, self.first_thread) = (block, warp * WARP_SIZE as u32);
        let mask = Mask::MAX >> (WARP_SIZE as u32).saturating_sub(shape.threads() - self.first_thread);
        self.stack.paths = vec![Path { pc: 0, mask, rejoin: FUNCTION_END }];
        self.callers.clear();
        self.enter(kernel, Frame::default());
    }

    /// A frame starts out as zeros, so that reading an unset value always gives the same run.
    fn enter(&mut self, kernel: &Kernel, frame: Frame) {
        let function = &kernel.functions[frame.function];
        self.frame = frame;
        self.registers.truncate(frame.registers);
        self.registers.resize(frame.registers + function.registers.len(), ZERO);
        for local in self.local.iter_mut() {
            local.truncate(frame.local);
            local.resize(frame.local + function.frame_bytes as usize, 0);
        }
    }

    pub fn is_finished(&self) -> bool {
        self.stack.paths.is_empty()
    }

    /// Where the running function's registers start among all of the warp's.
    pub fn register_base(&self) -> usize {
        self.frame.registers
    }

    pub fn thread(&self, shape: &Shape, lane: usize) -> String {
        let tuple = |xyz: [u32; 3]| xyz.iter().join(",");
        format!(
            "thread ({}) of block ({})",
            tuple(coordinates(u64::from(self.first_thread) + lane as u64, shape.block)),
            tuple(self.block)
        )
    }

    fn special(&self, special: Special, context: &Context, lane: usize) -> u64 {
        let shape = context.shape;
        match special {
            Special::Thread(axis) => coordinates(u64::from(self.first_thread) + lane as u64, shape.block)[axis].into(),
            Special::BlockSize(axis) => shape.block[axis].into(),
            Special::Block(axis) => self.block[axis].into(),
            Special::GridSize(axis) => shape.grid[axis].into(),
            Special::Lane => lane as u64,
            Special::LaneMask(parts) => {
                [(1 << lane) - 1, 1 << lane, !1 << lane].iter().zip(parts).map(|(mask, on)| mask * u64::from(on)).sum()
            }
            Special::Warp => self.slot as u64,
            Special::Clock => context.cycle.into(),
            Special::DynamicSharedBytes => shape.shared_bytes.into(),
        }
    }

    /// `scratch` holds the values if they are nowhere else.
    fn read<'a>(&'a self, source: &'a Source, context: &Context, scratch: &'a mut Lanes) -> &'a Lanes {
        let register = |register: &Register| &self.registers[self.frame.registers + *register as usize];
        *scratch = match source {
            Source::Register(own) => return register(own),
            Source::Constant(values) => return values,
            Source::Not(own) => register(own).map(|value| u64::from(value == 0)),
            Source::Special(special) => std::array::from_fn(|lane| self.special(*special, context, lane)),
            Source::Frame(offset) => [offset.wrapping_add(self.frame.local as u64); WARP_SIZE],
            Source::DynamicShared(offset) => [offset.wrapping_add(context.kernel.shared_bytes); WARP_SIZE],
        };
        scratch
    }

    fn values(&self, source: &Source, context: &Context) -> Lanes {
        *self.read(source, context, &mut { ZERO })
    }

    fn true_in(&self, source: &Source, context: &Context) -> Mask {
        self.values(source, context)
            .iter()
            .enumerate()
            .fold(0, |mask, (lane, value)| mask | Mask::from(*value != 0) << lane)
    }

    pub fn write(&mut self, kernel: &Kernel, destination: Option<Register>, values: &Lanes, mask: Mask) {
        let Some(register) = destination.map(|register| register as usize) else { return };
        let width = kernel.functions[self.frame.function].registers[register].ty.mask();
        let register = &mut self.registers[self.frame.registers + register];
        if mask == Mask::MAX {
            register.iter_mut().zip(values).for_each(|(old, new)| *old = new & width);
        } else {
            lanes(mask).for_each(|lane| register[lane] = values[lane] & width);
        }
    }

    /// Runs the next instruction.
    pub fn execute(&mut self, context: &mut Context, effect: &mut Effect) -> Result<(), Diagnostic> {
        let (kernel, Path { pc, mask: active, .. }) = (context.kernel, self.stack.top());
        let instruction = kernel.instruction(pc);
        let mask = instruction.guard.as_ref().map_or(active, |guard| active & self.true_in(guard, context));
        (effect.lanes, effect.arrival) = (mask, None);
        self.stack.jump(pc + 1);
        self.act(instruction, Path { pc, mask, rejoin: instruction.rejoin }, context, effect).map_err(
            |(lane, what)| Diagnostic::at(instruction.span, format!("{} {what}", self.thread(context.shape, lane))),
        )?;
        self.stack.settle(self.frame.floor);
        while self.stack.paths.len() == self.frame.floor && !self.callers.is_empty() {
            self.finish_call(context);
            self.stack.settle(self.frame.floor);
        }
        Ok(())
    }

    /// `at` has the lanes whose guard holds. An error names a lane and what it did.
    fn act(
        &mut self,
        instruction: &Instruction,
        at: Path,
        context: &mut Context,
        effect: &mut Effect,
    ) -> Result<(), (usize, String)> {
        let (kernel, mask, floor) = (context.kernel, at.mask, self.frame.floor);
        let (first, passing) = (lanes(mask).next().unwrap_or(0), (at.pc + 1, self.stack.top().mask & !mask));
        match &instruction.action {
            Action::Compute(results) => {
                let mut sources = [&ZERO; 4];
                for (values, source, scratch) in
                    itertools::izip!(&mut sources, &instruction.sources, &mut effect.scratch)
                {
                    *values = self.read(source, context, scratch);
                }
                results.iter().zip(&mut effect.results).for_each(|(compute, out)| compute(sources, out));
                instruction
                    .destinations
                    .iter()
                    .zip(&effect.results)
                    .for_each(|(to, values)| self.write(kernel, *to, values, mask));
            }
            Action::Load(address) | Action::Store(address) | Action::Atomic(address, _) => {
                self.access(instruction, address, context, effect)?
            }
            Action::Collective(collective) => {
                let sources = instruction.sources.iter().map(|source| self.values(source, context)).collect_vec();
                for lane in lanes(mask) {
                    [effect.results[0][lane], effect.results[1][lane]] =
                        collective::results(collective, &sources, mask, lane);
                }
                instruction
                    .destinations
                    .iter()
                    .zip(&effect.results)
                    .for_each(|(to, values)| self.write(kernel, *to, values, mask));
            }
            _ if mask == 0 => {}
            Action::Branch(targets) if instruction.is_endless && targets.iter().any(|target| *target <= at.pc) => {
                return Err((first, "is in an endless loop: no path leads out of it".to_owned()));
            }
            Action::Branch(targets) => match (instruction.sources.first(), &targets[..]) {
                (None, [target]) => self.stack.split(&[passing, (*target, mask)], at.rejoin, floor),
                (index, _) => {
                    let mut ways = vec![passing];
                    for (index, group) in groups(&index.map_or(ZERO, |index| self.values(index, context)), mask) {
                        let target = targets.get(index as usize).ok_or((
                            group.ilog2() as usize,
                            format!("branches to entry {index} of {}", targets.len()),
                        ))?;
                        match ways.iter_mut().find(|(pc, _)| pc == target) {
                            Some((_, lanes)) => *lanes |= group,
                            None => ways.push((*target, group)),
                        }
                    }
                    self.stack.split(&ways, at.rejoin, floor);
                }
            },
            Action::Call { arguments, .. } => {
                self.call(instruction, arguments, at, context).map_err(|what| (first, what))?
            }
            Action::Return => self.stack.remove(mask, floor),
            Action::Exit => self.stack.remove(mask, 0),
            Action::Trap => return Err((first, "reaches `trap`".to_owned())),
            Action::Barrier(kind) => {
                let [barrier, threads] = [0, 1].map(|source| self.values(&instruction.sources[source], context)[first]);
                let ayes = (self.true_in(&instruction.sources[2], context) & mask).count_ones();
                effect.arrival = Some(Arrival { kind: *kind, barrier, threads, ayes, voters: mask.count_ones() });
            }
            Action::Fence => {}
        }
        Ok(())
    }

    fn access(
        &mut self,
        instruction: &Instruction,
        address: &Address,
        context: &mut Context,
        effect: &mut Effect,
    ) -> Result<(), (usize, String)> {
        let (size, total) = (address.ty.bytes() as usize, instruction.access_bytes());
        let bases = self.values(&address.base, context);
        let mut values = [ZERO; 8];
        values.iter_mut().zip(&instruction.sources).for_each(|(values, source)| *values = self.values(source, context));
        let is_load = matches!(instruction.action, Action::Load(_));
        for lane in lanes(effect.lanes) {
            let at = bases[lane].wrapping_add_signed(address.offset);
            let (space, at) = if address.space == Space::Generic { Space::of(at) } else { (address.space, at) };
            let fault = |what: &str| {
                let verb = if is_load { "reads" } else { "writes" };
                (lane, format!("{verb} {total} bytes at {} address {at:#x}, {what}", space.name()))
            };
            let room = match space {
                Space::Shared => context.shared.len(),
                Space::Local => self.local[lane].len(),
                Space::Constant => context.memory.constants.len(),
                _ => context.memory.parameters.len(),
            };
            let found = context.memory.from(space, at, context.shared, &mut self.local[lane]);
            let Some(bytes) = found.and_then(|bytes| bytes.get_mut(..total as usize)) else {
                let place = if space == Space::Global {
                    context.memory.describe(at)
                } else {
                    format!("there are {room} bytes")
                };
                return Err(fault(&format!("out of bounds: {place}")));
            };
            if at % total != 0 && !address.is_argument {
                return Err(fault(&format!("which is not a multiple of {total}")));
            }
            if !is_load && matches!(space, Space::Constant | Space::Parameter) {
                return Err(fault("which is read-only"));
            }
            effect.addresses[lane] = at + space.window();
            for (element, bytes) in bytes.chunks_exact_mut(size).enumerate() {
                let old = || address.ty.extend(bytes.iter().rev().fold(0, |value, byte| value << 8 | u64::from(*byte)));
                let new = match &instruction.action {
                    Action::Atomic(_, combine) => {
                        combine(old(), std::mem::replace(&mut values[0][lane], old()), values[1][lane])
                    }
                    Action::Store(_) => values[element][lane],
                    _ => {
                        values[element][lane] = old();
                        continue;
                    }
                };
                bytes.copy_from_slice(&new.to_le_bytes()[..size]);
            }
        }
        instruction
            .destinations
            .iter()
            .zip(&values)
            .for_each(|(to, values)| self.write(context.kernel, *to, values, effect.lanes));
        Ok(())
    }

    /// Each lane's bytes at each place.
    fn gather(&self, places: &[Place], context: &Context) -> Vec<[Vec<u8>; WARP_SIZE]> {
        let bytes = |place: &Place| match place {
            Place::Frame { offset, bytes } => self
                .local
                .each_ref()
                .map(|local| local[self.frame.local + *offset as usize..][..*bytes as usize].to_vec()),
            Place::Value(source) => self.values(source, context).map(|value| value.to_le_bytes().to_vec()),
        };
        places.iter().map(bytes).collect()
    }

    fn scatter(&mut self, kernel: &Kernel, places: &[Place], values: &[[Vec<u8>; WARP_SIZE]], mask: Mask) {
        for (place, values) in places.iter().zip(values) {
            match place {
                Place::Frame { offset, bytes } => lanes(mask).for_each(|lane| {
                    let to = &mut self.local[lane][self.frame.local + *offset as usize..][..*bytes as usize];
                    to.iter_mut().zip(&values[lane]).for_each(|(to, from)| *to = *from);
                }),
                Place::Value(source) => {
                    let numbers = values
                        .each_ref()
                        .map(|bytes| bytes.iter().take(8).rev().fold(0, |value, byte| value << 8 | u64::from(*byte)));
                    self.write(kernel, source.register(), &numbers, mask);
                }
            }
        }
    }

    fn call(
        &mut self,
        instruction: &Instruction,
        arguments: &[Place],
        at: Path,
        context: &Context,
    ) -> Result<(), String> {
        let (kernel, targets) = (context.kernel, groups(&self.values(&instruction.sources[0], context), at.mask));
        let (address, mask) = targets[0];
        let index = usize::try_from(address.wrapping_sub(FUNCTIONS))
            .ok()
            .filter(|index| (1..kernel.functions.len()).contains(index));
        let function = index.ok_or_else(|| format!("calls address {address:#x}, where there is no function"))?;
        let (callee, local) = (&kernel.functions[function], self.local[0].len().next_multiple_of(16));
        if callee.parameters.len() != arguments.len() {
            return Err(format!(
                "passes {} arguments to a function that takes {}",
                arguments.len(),
                callee.parameters.len()
            ));
        }
        if self.callers.len() >= limits::CALL_DEPTH
            || self.registers.len() > limits::PTX_REGISTERS
            || local as u64 > limits::LOCAL_BYTES
        {
            return Err(format!("overflows its stack, {} calls deep", self.callers.len()));
        }
        // Lanes that call another function come back to this call afterwards.
        self.stack.paths.extend((mask != at.mask).then_some(Path {
            pc: at.pc,
            mask: at.mask & !mask,
            rejoin: at.pc + 1,
        }));
        let values = self.gather(arguments, context);
        self.callers.push(self.frame);
        let (registers, floor) = (self.registers.len(), self.stack.paths.len());
        self.enter(kernel, Frame { function, registers, local, floor, call: at.pc, lanes: mask });
        self.stack.paths.push(Path { pc: callee.start, mask, rejoin: FUNCTION_END });
        self.scatter(kernel, &callee.parameters, &values, mask);
        Ok(())
    }

    fn finish_call(&mut self, context: &Context) {
        let (kernel, done) = (context.kernel, self.frame);
        let values = self.gather(&kernel.functions[done.function].results, context);
        self.frame = self.callers.pop().unwrap_or_default();
        self.registers.truncate(done.registers);
        self.local.iter_mut().for_each(|local| local.truncate(done.local));
        if let Action::Call { results, .. } = &kernel.instruction(done.call).action {
            self.scatter(kernel, results, &values, done.lanes);
        }
    }
}
