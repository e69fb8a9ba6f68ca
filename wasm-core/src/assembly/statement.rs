//! Finds the labels, directives and instructions in a line of assembly or of a disassembler's listing.

use super::expression::is_symbol_char;
use super::lines::{Line, quoted_length};
use crate::diagnostic::Span;

#[derive(Debug, PartialEq, Eq)]
pub enum Statement<'a> {
    /// A name, or an address in a listing.
    Label(&'a str),
    /// Anything else, trimmed. After a `;` it may also be a comment, as Apple's tools write them.
    Text { text: &'a str, span: Span, after_semicolon: bool },
}

/// Lines that disassemblers print around the instructions.
fn is_listing_furniture(line: &str) -> bool {
    let relocation = line.split_once(':').is_some_and(|(_, rest)| rest.trim_start().starts_with("R_"));
    relocation || line == "..." || line == "End of assembler dump." || line.contains(" file format ")
}

fn is_hex(word: &str, digits: usize) -> bool {
    word.len() == digits && word.bytes().all(|c| c.is_ascii_hexdigit())
}

/// A label at the start of `text`, and what follows it.
fn label(text: &str) -> Option<(&str, &str)> {
    let length = if text.starts_with('"') { quoted_length(text) } else { text.find(|c| !is_symbol_char(c))? };
    let (name, rest) = text.split_at(length);
    // gdb follows an address with `<+16>`.
    let annotated = rest.trim_start().strip_prefix('<').and_then(|note| note.split_once(">:")).map(|(_, rest)| rest);
    let rest = annotated.or_else(|| rest.strip_prefix(':')).filter(|rest| !rest.starts_with(':'))?;
    (!name.is_empty()).then_some((name, without_encoding(rest)))
}

/// Drops the word, or the four bytes, that a listing shows between address and instruction.
fn without_encoding(text: &str) -> &str {
    let words: Vec<&str> = text.split_whitespace().take(5).collect();
    let count = match words[..] {
        [word, _, ..] if is_hex(word, 8) || word.strip_prefix("0x").is_some_and(|word| is_hex(word, 8)) => 1,
        [a, b, c, d, _] if [a, b, c, d].iter().all(|byte| is_hex(byte, 2)) => 4,
        _ => 0,
    };
    words[..count].iter().fold(text, |rest, word| &rest.trim_start()[word.len()..])
}

fn semicolon(text: &str) -> usize {
    let mut at = 0;
    while at < text.len() && !text[at..].starts_with(';') {
        at += quoted_length(&text[at..]);
    }
    at
}

pub fn statements(line: &Line) -> Vec<Statement<'_>> {
    let code = line.code.trim_end();
    let mut statements = Vec::new();
    if is_listing_furniture(code.trim_start()) {
        return statements;
    }
    // gdb points at the current instruction.
    let mut rest = code.trim_start().trim_start_matches("=>").trim_start();
    let mut after_semicolon = false;
    while !rest.is_empty() {
        let end = semicolon(rest);
        if let Some((name, after)) = label(rest) {
            statements.push(Statement::Label(name));
            rest = after;
        } else if let Some(name) = rest[..end].trim_end().strip_suffix(':') {
            // A demangled function's name, or a listing's heading.
            statements.push(Statement::Label(name));
            rest = &rest[end..];
        } else {
            let (text, start) = (rest[..end].trim_end(), code.len() - rest.len());
            let span = Span::new(line.number, start..start + text.len());
            statements.extend((!text.is_empty()).then_some(Statement::Text { text, span, after_semicolon }));
            rest = rest.get(end + 1..).unwrap_or("");
            after_semicolon = true;
        }
        rest = rest.trim_start();
    }
    statements
}
