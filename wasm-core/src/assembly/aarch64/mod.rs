//! AArch64 syntax, as GNU's, LLVM's and Apple's tools write it.

mod lexer;
pub mod names;

pub use lexer::parse;

use super::syntax::{Syntax, TokenKind};

/// The same instruction as LLVM's assembler wants it, if `syntax` is a spelling that only GNU's takes.
pub fn respell(syntax: &Syntax) -> Option<Syntax> {
    let mut respelt = syntax.clone();
    for position in 1..syntax.tokens.len() {
        // `v1.4s[0]` for `v1.s[0]`.
        if let (TokenKind::Register { shape, .. }, TokenKind::Punctuation('[')) =
            (&mut respelt.tokens[position - 1].kind, &syntax.tokens[position].kind)
        {
            shape.retain(|c| !c.is_ascii_digit());
        }
    }
    (respelt != *syntax).then_some(respelt)
}

pub fn spellings(mnemonic: &str) -> Vec<String> {
    match mnemonic.strip_suffix(".cond") {
        Some(branch) => names::CONDITIONS.iter().map(|condition| format!("{branch}.{condition}")).collect(),
        None => vec![mnemonic.to_owned()],
    }
}

/// Every word that the lexer knows by itself, for suggestions.
pub fn vocabulary() -> Vec<String> {
    let numbered = itertools::iproduct!(["x", "w", "b", "h", "s", "d", "q", "v", "z", "p"], (0..32).rev())
        .map(|(class, number)| format!("{class}{number}"))
        .filter(|name| names::operand_register(name).is_some());
    let words = ["sp", "xzr", "wzr"].into_iter().chain(names::CONDITIONS).chain(names::PATTERNS.map(|(name, _)| name));
    numbered.chain(words.map(str::to_owned)).chain(names::prefetches()).collect()
}
