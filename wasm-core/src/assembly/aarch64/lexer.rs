//! Splits one AArch64 instruction into tokens.

use super::names;
use crate::assembly::expression::{self, is_symbol_char};
use crate::assembly::syntax::{Definitions, Syntax, SyntaxError, Token, TokenKind};

/// Words that a number may follow without a comma.
const MODIFIERS: [&str; 14] =
    ["lsl", "lsr", "asr", "ror", "msl", "mul", "uxtb", "uxth", "uxtw", "uxtx", "sxtb", "sxth", "sxtw", "sxtx"];

/// `text` is ASCII, trimmed, and has no label or comment.
pub fn parse(text: &str, definitions: &Definitions) -> Result<Syntax, SyntaxError> {
    let mut lexer = Lexer { text, at: 0, definitions, tokens: Vec::new() };
    let word = lexer.word();
    if word.is_empty() {
        return Err(SyntaxError { span: 0..text.len(), message: format!("`{text}` is not an instruction") });
    }
    lexer.at = word.len();
    while lexer.skip_spaces() {
        lexer.token()?;
    }
    Ok(Syntax { mnemonic: mnemonic(word), mnemonic_span: 0..word.len(), tokens: lexer.tokens })
}

/// All conditional branches share one form, however they are spelt.
fn mnemonic(word: &str) -> String {
    let word = word.to_ascii_lowercase();
    for (prefix, shared) in [("b.", "b.cond"), ("bc.", "bc.cond"), ("b", "b.cond")] {
        if word.strip_prefix(prefix).is_some_and(|condition| names::CONDITIONS.contains(&condition)) {
            return shared.to_owned();
        }
    }
    word
}

/// A disassembler's `4005d0 <main+0x10>`, or a demangled name such as `std::max<int>(int, int)`.
fn is_decorated_label(word: &str, after: &str) -> bool {
    let demangled = ["(", "::"].iter().any(|mark| after.starts_with(mark)) && !MODIFIERS.contains(&word);
    let annotated = after.trim_start().starts_with('<') && after.ends_with(['>', ')']) && after.contains('>');
    !word.is_empty() && (demangled || annotated)
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    definitions: &'a Definitions,
    tokens: Vec<Token>,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn word(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest.find(|c| !is_symbol_char(c)).unwrap_or(rest.len())]
    }

    /// Whether any text is left.
    fn skip_spaces(&mut self) -> bool {
        self.at = self.text.len() - self.rest().trim_start().len();
        self.at < self.text.len()
    }

    fn push(&mut self, kind: TokenKind, length: usize) {
        self.tokens.push(Token { kind, span: self.at..self.at + length });
        self.at += length;
    }

    fn error(&self, length: usize, what: &str) -> SyntaxError {
        SyntaxError { span: self.at..self.at + length, message: format!("`{}` {what}", &self.rest()[..length]) }
    }

    fn token(&mut self) -> Result<(), SyntaxError> {
        let (rest, word) = (self.rest(), self.word());
        let last = self.tokens.last().map(|token| &token.kind);
        match char::from(rest.as_bytes()[0]) {
            mark @ (',' | '[' | ']' | '{' | '}' | '!') => self.push(TokenKind::Punctuation(mark), 1),
            ':' if matches!(last, Some(TokenKind::Immediate(_))) => self.push(TokenKind::Punctuation(':'), 1),
            '-' if matches!(last, Some(TokenKind::Register { .. })) => return self.register_range(),
            // `=value` is a label in the literal pool.
            first if first == '=' || is_decorated_label(word, &rest[word.len()..]) => {
                self.push(TokenKind::Label, rest.len());
            }
            _ => match self.register().or_else(|| self.keyword(word)) {
                Some((kind, length)) => self.push(kind, length),
                None => return self.expression(),
            },
        }
        Ok(())
    }

    fn register(&self) -> Option<(TokenKind, usize)> {
        let word = self.word();
        let (written, element) = word.split_at(word.find('.').unwrap_or(word.len()));
        let name = self.definitions.registers.get(written).map_or(written, String::as_str).to_ascii_lowercase();
        let named = names::operand_register(&name)?;
        let mut shape = format!("{}{}", named.class, element.to_ascii_lowercase());
        let mut length = word.len();
        if let Some(after) = self.rest()[length..].trim_start().strip_prefix('/').map(str::trim_start) {
            let mode = after.chars().take_while(char::is_ascii_alphanumeric).collect::<String>();
            shape = format!("{shape}/{}", mode.to_ascii_lowercase());
            length = self.rest().len() - after.len() + mode.len();
        }
        Some((TokenKind::Register { register: named.register, name, shape }, length))
    }

    fn register_range(&mut self) -> Result<(), SyntaxError> {
        let bad = self.error(self.rest().find('}').unwrap_or(self.rest().len()), "does not end a range of registers");
        self.at += 1;
        self.skip_spaces();
        let first = self.tokens.last().map(|token| token.kind.clone());
        let (
            Some(TokenKind::Register { register: first, name, .. }),
            Some((TokenKind::Register { register: last, shape, .. }, length)),
        ) = (first, self.register())
        else {
            return Err(bad);
        };
        let class = name.trim_end_matches(|c: char| c.is_ascii_digit());
        for (register, number) in names::range(first, last).ok_or(bad)? {
            let member = TokenKind::Register { register, name: format!("{class}{number}"), shape: shape.clone() };
            let span = self.at..self.at + length;
            self.tokens.extend([TokenKind::Punctuation(','), member].map(|kind| Token { kind, span: span.clone() }));
        }
        self.at += length;
        Ok(())
    }

    fn keyword(&self, word: &str) -> Option<(TokenKind, usize)> {
        let lower = word.to_ascii_lowercase();
        let in_expression = self.rest()[word.len()..].trim_start().starts_with(|c| "+-*/%<>|&^".contains(c));
        let kind = if MODIFIERS.contains(&lower.as_str()) {
            TokenKind::Word(lower)
        } else if in_expression
            || word.contains('@')
            || !word.starts_with(|c: char| c.is_ascii_alphabetic())
            || self.definitions.constants.contains_key(word)
        {
            return None;
        } else if names::CONDITIONS.contains(&lower.as_str()) {
            TokenKind::Condition
        } else if let Some(value) = names::named_immediate(&lower) {
            TokenKind::Immediate(Some(value))
        } else if names::is_numbered_system_register(&lower) {
            TokenKind::Word("sysreg".to_owned())
        } else if names::is_control_field(&lower) {
            TokenKind::Word("cn".to_owned())
        } else {
            TokenKind::Word(lower)
        };
        Some((kind, word.len()))
    }

    fn expression(&mut self) -> Result<(), SyntaxError> {
        let rest = self.rest();
        let number = rest.strip_prefix('#').map(str::trim_start);
        let relocated = number.unwrap_or(rest).strip_prefix(':').and_then(|text| text.split_once(':'));
        let body = relocated.map(|(_, symbol)| symbol).or(number).unwrap_or(rest);
        let end = expression_end(body);
        let length = (rest.len() - body.len() + body[..end].trim_end().len()).max(1);
        let value = expression::evaluate(&body[..end], &self.definitions.constants)
            .map_err(|_| self.error(length, "is not a register, a number or a label"))?;
        // Apple writes `symbol@PAGEOFF` for ELF's `:lo12:symbol`.
        let linked = relocated.is_some() || body[..end].contains('@');
        let fraction = body[..end].trim().parse::<f64>().is_ok();
        let kind = match value {
            _ if linked => TokenKind::Immediate(None),
            None if number.is_none() && !fraction => TokenKind::Label,
            _ => TokenKind::Immediate(value),
        };
        self.push(kind, length);
        Ok(())
    }
}

/// Where the next operand or bracket starts, looking past quoted characters and names.
fn expression_end(text: &str) -> usize {
    let mut quote = None;
    let ends = |c: char| {
        match quote {
            Some(open) if open == c => quote = None,
            None if c == '\'' || c == '"' => quote = Some(c),
            _ => {}
        }
        quote.is_none() && ",:[]{}!".contains(c)
    };
    text.find(ends).unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_share_a_form() {
        for (text, form) in [
            ("LDR Q1,[X0,16]", "ldr q, [x, #]"),
            ("ldr x0, [sp, #:lo12:table+8]!", "ldr x, [x, #]!"),
            ("ld4 { v30.4s - v1.4s }, [x0], #64", "ld4 {v.4s, v.4s, v.4s, v.4s}, [x], #"),
            ("ld1w {z0.s}, p0/Z, [x0, #-1, MUL VL]", "ld1w {z.s}, p/z, [x, #, mul vl]"),
            ("add x0, x1, w2, sxtw 2", "add x, x, w, sxtw #"),
            ("fmla v0.4s, v1.4s, v2.s[1]", "fmla v.4s, v.4s, v.s[#]"),
            ("fmov s0, 5.0e-1", "fmov s, #"),
            ("csel x0, xzr, lr, hs", "csel x, x, x, cond"),
            ("bne 1b", "b.cond label"),
            ("cbz w0, 4005d0 <f(int, int)+0x10>", "cbz w, label"),
            ("prfm pldl1keep, [x0]", "prfm #, [x]"),
            ("cmp w0, #','", "cmp w, #"),
        ] {
            assert_eq!(parse(text, &Definitions::default()).unwrap().form(), form);
        }
    }
}
