//! The source as lines, in which statements are moved or replaced while all else keeps its spelling.

use itertools::Itertools;

use crate::assembly::isa::Isa;
use crate::assembly::lines;
use crate::diagnostic::Span;
use crate::lists;

#[derive(Clone)]
pub struct Text {
    lines: Vec<String>,
    isa: Isa,
}

/// A statement, with the parts of its line that go wherever it goes.
pub struct Statement<'a> {
    /// If only space stands before it.
    pub indent: Option<&'a str>,
    pub code: &'a str,
    /// The rest of the line, if that is a comment on this statement or nothing.
    pub comment: Option<&'a str>,
}

/// Columns count UTF-16 units.
fn byte_at(line: &str, column: u32) -> usize {
    let mut units = line.char_indices().flat_map(|(at, c)| std::iter::repeat_n(at, c.len_utf16()));
    units.nth(column as usize).unwrap_or(line.len())
}

impl Text {
    /// A listing loses its encodings, which would be wrong for other code.
    pub fn new(source: &str, isa: Isa) -> Self {
        let own = || lines::split(source).map(str::to_owned).collect();
        Self { lines: lines::without_margins(source).unwrap_or_else(own), isa }
    }

    fn parts(&self, span: Span) -> [&str; 3] {
        let line = &self.lines[span.line as usize - 1];
        let (start, end) = (byte_at(line, span.start), byte_at(line, span.end));
        [&line[..start], &line[start..end], &line[end..]]
    }

    pub fn statement(&self, span: Span) -> Statement<'_> {
        let [before, code, after] = self.parts(span);
        let rest = after.trim();
        let is_comment = ["//", "#", "@"].iter().any(|mark| rest.starts_with(mark))
            || rest.starts_with(';') && self.isa.comment_marks().contains(';')
            || rest.starts_with("/*") && rest.find("*/") == Some(rest.len() - 2);
        // These say something of the place, not of the instruction.
        let stays = rest.contains("LLVM-MCA-") || self.isa.address_in(rest).is_some();
        Statement {
            indent: before.trim().is_empty().then_some(before),
            code,
            comment: (rest.is_empty() || is_comment && !stays).then_some(after),
        }
    }

    /// What stands in a statement's line after it, whoever it belongs to.
    pub fn after(&self, span: Span) -> &str {
        self.parts(span)[2]
    }

    /// Puts each second statement in the place of the first.
    pub fn moved(&self, moves: impl Iterator<Item = (Span, Span)>) -> Self {
        let edits = moves.map(|(place, moving)| {
            let (old, new) = (self.statement(place), self.statement(moving));
            let indent = old.indent.and(new.indent);
            let comment = old.comment.map(|_| new.comment.unwrap_or(""));
            (place, indent, new.code.to_owned(), comment)
        });
        self.spliced(edits.collect())
    }

    /// Puts lines in the place of each statement. Its comment goes with it. Those that end in `:` are not indented.
    pub fn replaced(&self, replacements: impl Iterator<Item = (Span, Vec<String>)>) -> Self {
        let edits = replacements.map(|(place, new)| {
            let old = self.statement(place);
            let indented = |line: &String| match line.ends_with(':') {
                true => line.clone(),
                false => format!("{}{line}", old.indent.unwrap_or("\t")),
            };
            let code = new.iter().map(indented).join("\n");
            let code = if old.indent.is_some() { code } else { code.trim_start().to_owned() };
            (place, old.indent.map(|_| ""), code, old.comment.map(|_| ""))
        });
        self.spliced(edits.collect())
    }

    /// Each edit replaces a statement, and perhaps all that stands before it or after it. An emptied line goes.
    fn spliced(&self, mut edits: Vec<(Span, Option<&str>, String, Option<&str>)>) -> Self {
        let mut lines = self.lines.iter().cloned().map(Some).collect_vec();
        lists::order_by_key(&mut edits, |(span, ..)| std::cmp::Reverse((span.line, span.start)));
        for (span, before, code, after) in edits {
            let slot = &mut lines[span.line as usize - 1];
            let line = slot.take().unwrap_or_default();
            let (start, end) = (byte_at(&line, span.start), byte_at(&line, span.end));
            let new = [before.unwrap_or(&line[..start]), &code, after.unwrap_or(&line[end..])].concat();
            *slot = Some(new).filter(|new| !new.trim().is_empty());
        }
        Self { lines: lines.iter().flatten().flat_map(|line| line.split('\n')).map(str::to_owned).collect(), ..*self }
    }

    pub fn line_count(&self) -> u32 {
        self.lines.len() as u32
    }

    pub fn source(&self) -> String {
        self.lines.iter().flat_map(|line| [line, "\n"]).collect()
    }
}
