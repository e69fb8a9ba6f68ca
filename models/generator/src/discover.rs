//! Finds every form: those that LLVM prints, then the other spellings that its assembler takes.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use itertools::Itertools;
use pipescope_core::assembly::syntax::{TokenKind, Value};

use crate::notes::Notes;
use crate::oracle::{Description, Oracle};
use crate::sample::{self, Sample};

const BATCH: usize = 20_000;
/// How many optional parts one spelling may add or leave out.
const RESPELLINGS: usize = 3;

/// For each form, the sample with the most varied registers for each of its opcodes.
pub type Forms = BTreeMap<String, BTreeMap<usize, Sample>>;

struct Search<'a> {
    oracle: &'a mut Oracle,
    llvm: &'a Description,
    notes: &'a Notes,
    forms: Forms,
}

pub fn forms(oracle: &mut Oracle, llvm: &Description, notes: &Notes) -> Result<Forms> {
    let printed = oracle.disassemble()?;
    let mut search = Search { oracle, llvm, notes, forms: Forms::new() };
    let mut found = search.try_all(printed.into_iter().chain(notes.rare.iter().cloned()))?;
    let operand_lists = found.iter().flat_map(operand_lists).unique().collect_vec();
    let aliased = itertools::iproduct!(notes.aliases.split_whitespace(), &operand_lists);
    found.extend(search.try_all(aliased.map(|(mnemonic, operands)| format!("{mnemonic} {operands}")))?);
    for _ in 0..RESPELLINGS {
        found = search.try_all(found.iter().flat_map(respellings))?;
    }
    let reached: HashSet<usize> = search.forms.values().flat_map(|opcodes| opcodes.keys().copied()).collect();
    let missed = llvm.opcodes.iter().enumerate().filter(|(index, opcode)| !opcode.pseudo && !reached.contains(index));
    eprintln!(
        "{} forms of {} opcodes; no text gives {}",
        search.forms.len(),
        reached.len(),
        missed.map(|(_, opcode)| &opcode.name).join(" ")
    );
    Ok(search.forms)
}

impl Search<'_> {
    /// Keeps the texts that are instructions, and returns a sample of each pair of form and opcode that is new.
    fn try_all(&mut self, texts: impl Iterator<Item = String>) -> Result<Vec<Sample>> {
        let mut new = Vec::new();
        for batch in &texts.chunks(BATCH) {
            for sample in sample::assemble(self.oracle, batch.collect())? {
                if !self.is_plausible(&sample) {
                    continue;
                }
                let (form, opcode) = (sample.syntax.form(), sample.llvm.opcode);
                let known = self.forms.entry(form.clone()).or_default();
                match known.get(&opcode) {
                    None => new.push((form, opcode)),
                    Some(best) if best.variety() >= sample.variety() => continue,
                    Some(_) => {}
                }
                known.insert(opcode, sample);
            }
        }
        Ok(new.iter().map(|(form, opcode)| self.forms[form][opcode].clone()).collect())
    }

    fn is_plausible(&self, sample: &Sample) -> bool {
        let tokens = &sample.syntax.tokens;
        let has = |kind: TokenKind| tokens.iter().any(|token| token.kind == kind);
        let jumps = self.llvm.opcodes[sample.llvm.opcode].flags.iter().any(|flag| flag == "branch" || flag == "call");
        let addresses = self.notes.take_labels.split_whitespace().contains(&sample.syntax.mnemonic.as_str());
        !has(TokenKind::Label) || jumps || (addresses && !has(TokenKind::Punctuation('[')))
    }
}

/// The sample's operands as they are, and with numbers that most instructions accept.
fn operand_lists(sample: &Sample) -> Vec<String> {
    let mut template = sample.template();
    template.mnemonic.clear();
    let immediates = sample.values.iter().positions(|value| matches!(value, Value::Immediate(_))).collect_vec();
    let all = |value| template.with(|edited| immediates.iter().for_each(|index| edited.set_immediate(*index, value)));
    vec![template.text(), all("0"), all("1"), all("16")]
}

/// Texts one optional part away from the sample. Most are wrong; the assembler picks out the others.
fn respellings(sample: &Sample) -> Vec<String> {
    let template = sample.template();
    let text = template.text();
    let (body, closing) = text.split_at(text.trim_end_matches([']', '!', ' ']).len());
    let kinds = sample.syntax.tokens.iter().map(|token| &token.kind).collect_vec();
    // Each is tried only where it could belong, since LLVM passes over some nonsense inside an address.
    let additions: &[&str] = match kinds[..] {
        [] => &[" #0", " x30"],
        [.., TokenKind::Punctuation('['), _, TokenKind::Punctuation(']')] => &[", #0", ", #0, mul vl", ", xzr"],
        [.., TokenKind::Word(_)] | [.., TokenKind::Word(_), TokenKind::Punctuation(']')] => &[" #0"],
        [.., TokenKind::Punctuation(']' | '!')] => &[", lsl #0"],
        _ => &[", lsl #0", ", all", ", mul #1"],
    };
    let mut texts = additions.iter().map(|addition| format!("{body}{addition}{closing}")).collect_vec();
    if let Some((shorter, _)) = body.rsplit_once(',') {
        texts.extend([format!("{shorter}{closing}"), shorter.to_owned()]);
    }
    texts.push(text.replace(", vgx2", "").replace(", vgx4", ""));
    texts.push(text.replace("[ 0 ]", ""));
    if let Some(TokenKind::Immediate(_)) = kinds.last() {
        texts.push(template.with(|edited| edited.pieces[kinds.len() - 1] = ".Ltarget".to_owned()));
    }
    for (position, kind) in kinds.iter().take_while(|kind| ***kind != TokenKind::Punctuation('[')).enumerate() {
        let piece = &template.pieces[position];
        let replaced = |new: String| template.with(|edited| edited.pieces[position] = new);
        let TokenKind::Register { shape, .. } = kind else { continue };
        texts.push(text.replace(&format!("{{ {piece} }}"), piece));
        match shape.as_str() {
            "x" => texts.push(replaced(piece.replacen('x', "w", 1))),
            "w" => texts.push(replaced(piece.replacen('w', "x", 1))),
            "p" => texts.push(replaced(piece.replacen('p', "pn", 1))),
            _ => {}
        }
    }
    texts
}
