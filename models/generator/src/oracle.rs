//! Builds `oracle.cpp` against LLVM and talks to it. A crash in LLVM ends that process, not ours.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::Deserialize;
use tempfile::TempDir;

const TRIPLE: &str = "aarch64";

#[derive(Deserialize)]
pub struct Description {
    pub version: String,
    pub models: Vec<SchedModel>,
    pub opcodes: Vec<Opcode>,
    /// `-mcpu` names that stand for another CPU.
    pub other_names: BTreeMap<String, String>,
}

#[derive(Deserialize)]
pub struct Opcode {
    pub name: String,
    pub flags: Vec<String>,
    /// For each model, whether the class depends on the operands.
    pub variant: Vec<bool>,
    pub pseudo: bool,
}

#[derive(Deserialize)]
pub struct SchedModel {
    pub cpus: Vec<String>,
    pub issue_width: u32,
    pub micro_op_buffer_size: u32,
    pub loop_micro_op_buffer_size: u32,
    pub load_latency: u32,
    pub mispredict_penalty: u32,
    pub complete: bool,
    pub reorder_buffer_size: u32,
    pub retire_width: u32,
    pub register_files: u32,
    pub load_queue: u32,
    pub store_queue: u32,
    pub resources: Vec<ProcResource>,
    pub classes: Vec<Option<SchedClass>>,
}

#[derive(Deserialize)]
pub struct ProcResource {
    pub name: String,
    pub count: u32,
    pub buffer: i32,
    pub members: Vec<usize>,
    pub parent: Option<usize>,
}

#[derive(Deserialize)]
pub struct SchedClass {
    pub micro_ops: u32,
    pub begin_group: bool,
    pub end_group: bool,
    pub retire_ooo: bool,
    /// Resource, acquire cycle, release cycle.
    pub uses: Vec<(usize, u32, u32)>,
    /// Latency, write ID.
    pub writes: Vec<(i32, u32)>,
    /// Use index, write ID or 0 for any, cycles.
    pub advances: Vec<(u32, u32, i32)>,
}

/// What LLVM's assembler makes of one line.
#[derive(Clone)]
pub struct Assembled {
    pub opcode: usize,
    /// LLVM's register names; `-` where the operand is no register.
    pub writes: String,
    pub reads: String,
    /// For each model, an index into its classes.
    pub classes: Vec<u16>,
    pub has_symbol: bool,
}

pub type Answer = Result<Assembled, String>;

pub struct Oracle {
    program: PathBuf,
    assembler: Child,
    questions: BufWriter<ChildStdin>,
    answers: BufReader<ChildStdout>,
    _folder: TempDir,
}

fn output(command: &mut Command) -> Result<String> {
    let done = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(done.status.success(), "{command:?} failed");
    Ok(String::from_utf8(done.stdout)?)
}

impl Oracle {
    pub fn build(llvm_config: &Path) -> Result<Self> {
        let folder = TempDir::new()?;
        let (source, program) = (folder.path().join("oracle.cpp"), folder.path().join("oracle"));
        std::fs::write(&source, include_str!("../oracle.cpp"))?;
        let flags = output(Command::new(llvm_config).args(["--cxxflags", "--ldflags", "--libs", "--system-libs"]))?;
        output(Command::new("c++").arg("-O1").arg(&source).arg("-o").arg(&program).args(flags.split_whitespace()))?;
        let mut assembler =
            Command::new(&program).args([TRIPLE, "assemble"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let questions = BufWriter::new(assembler.stdin.take().context("no pipe")?);
        let answers = BufReader::new(assembler.stdout.take().context("no pipe")?);
        Ok(Self { program, assembler, questions, answers, _folder: folder })
    }

    pub fn describe(&self) -> Result<Description> {
        Ok(serde_json::from_str(&output(Command::new(&self.program).args([TRIPLE, "describe"]))?)?)
    }

    pub fn disassemble(&self) -> Result<Vec<String>> {
        let listing = output(Command::new(&self.program).args([TRIPLE, "disassemble"]))?;
        Ok(listing.lines().map(|line| line.trim().replace('\t', " ")).unique().collect())
    }

    /// Assembles with every feature on.
    pub fn assemble(&mut self, lines: &[String]) -> Result<Vec<Answer>> {
        self.assemble_for("generic", "+all", lines)
    }

    pub fn assemble_for(&mut self, cpu: &str, features: &str, lines: &[String]) -> Result<Vec<Answer>> {
        writeln!(self.questions, "{cpu} {features} {}", lines.len())?;
        for line in lines {
            // The parser remembers a prefix, and would judge the next line by it.
            writeln!(self.questions, "{line}{}", if line.starts_with("movprfx") { "; hlt #0" } else { "" })?;
        }
        self.questions.flush()?;
        let answers: Vec<Answer> =
            (&mut self.answers).lines().take(lines.len()).map(|line| answer(&line?)).try_collect()?;
        ensure!(answers.len() == lines.len(), "LLVM crashed in the batch that starts with `{}`", lines[0]);
        Ok(answers)
    }
}

impl Drop for Oracle {
    fn drop(&mut self) {
        let _ = self.assembler.kill().and_then(|()| self.assembler.wait());
    }
}

fn answer(line: &str) -> Result<Answer> {
    if let Some(error) = line.strip_prefix('!') {
        return Ok(Err(error.to_owned()));
    }
    let (opcode, writes, reads, classes, symbol) = line.split('\t').collect_tuple().context("a garbled answer")?;
    Ok(Ok(Assembled {
        opcode: opcode.parse()?,
        writes: writes.to_owned(),
        reads: reads.to_owned(),
        classes: classes.split_whitespace().map(str::parse).try_collect()?,
        has_symbol: symbol == "1",
    }))
}
