//! One instruction that both our lexer and LLVM's assembler accept, and edits to its text.

use anyhow::Result;
use itertools::Itertools;
use pipescope_core::assembly::isa::Isa;
use pipescope_core::assembly::syntax::{Definitions, Syntax, Token, TokenKind, Value};

use crate::oracle::{Assembled, Oracle};

pub const ISA: Isa = Isa::Aarch64;

#[derive(Clone)]
pub struct Sample {
    pub text: String,
    pub syntax: Syntax,
    pub values: Vec<Value>,
    pub llvm: Assembled,
}

/// Those of `texts` that are instructions.
pub fn assemble(oracle: &mut Oracle, texts: Vec<String>) -> Result<Vec<Sample>> {
    let answers = oracle.assemble(&texts)?;
    let sample = |(text, answer): (String, Result<Assembled, String>)| {
        let (llvm, syntax) = (answer.ok()?, ISA.parse(&text, &Definitions::default()).ok()?);
        // LLVM takes any word that it does not expect for a symbol.
        let meant_symbol = text.contains(":lo12:") || syntax.tokens.iter().any(|token| token.kind == TokenKind::Label);
        (llvm.has_symbol == meant_symbol).then(|| Sample { values: syntax.values(), text, syntax, llvm })
    };
    Ok(texts.into_iter().zip(answers).filter_map(sample).collect())
}

impl Sample {
    /// Samples with more different, ordinary registers show best which operand goes where.
    pub fn variety(&self) -> usize {
        let register = |value: &Value| match value {
            Value::Register(register) if !ISA.is_constant(*register) => Some(*register),
            _ => None,
        };
        self.values.iter().filter_map(register).unique().count()
    }

    pub fn template(&self) -> Template {
        let piece = |token: &Token| match &token.kind {
            TokenKind::Register { name, shape, .. } => name.clone() + suffix(shape),
            TokenKind::Punctuation(mark) => mark.to_string(),
            _ => self.text[token.span.clone()].to_owned(),
        };
        Template {
            mnemonic: self.text[self.syntax.mnemonic_span.clone()].to_owned(),
            pieces: self.syntax.tokens.iter().map(piece).collect(),
            operands: self.syntax.tokens.iter().positions(Token::is_operand).collect(),
        }
    }
}

/// The `.4s` or `/m` after a register's name.
fn suffix(register: &str) -> &str {
    &register[register.find(['.', '/']).unwrap_or(register.len())..]
}

/// An instruction's text, a piece for each token.
#[derive(Clone)]
pub struct Template {
    pub mnemonic: String,
    pub pieces: Vec<String>,
    /// Which pieces are operands.
    pub operands: Vec<usize>,
}

impl Template {
    pub fn operand(&self, index: usize) -> &str {
        &self.pieces[self.operands[index]]
    }

    /// Gives a register operand another number, or the name `zr` or `sp`.
    pub fn set_register(&mut self, index: usize, number: &str) {
        let old = self.operand(index);
        let class = match old {
            "sp" | "xzr" => "x",
            "wsp" | "wzr" => "w",
            _ => &old[..old.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(old.len())],
        };
        let class = if class == "x" && number == "sp" { "" } else { class };
        self.pieces[self.operands[index]] = format!("{class}{number}{}", suffix(old));
    }

    pub fn set_immediate(&mut self, index: usize, value: &str) {
        let position = self.operands[index];
        let is_lane = position > 0 && self.pieces[position - 1] == "[";
        self.pieces[position] = format!("{}{value}", if is_lane { "" } else { "#" });
    }

    pub fn with(&self, edit: impl FnOnce(&mut Self)) -> String {
        let mut edited = self.clone();
        edit(&mut edited);
        edited.text()
    }

    pub fn text(&self) -> String {
        format!("{} {}", self.mnemonic, self.pieces.join(" ")).trim_end().to_owned()
    }
}
