//! Finds the bodies of here-documents, so that the outline can hide them. The grammar fails on many:
//! before `;` or `&`, two on a line, or with a line that only starts as the tag does.

use super::outline::has_whole_quotes;
use super::syntax::Span;
use crate::sources::names::is_name_byte;

/// A longer command is left to the grammar, which keeps the work linear.
const LONGEST_LINE: usize = 1_000;
/// So is one with more `<` than this before a `<<`.
const MOST_BEFORE: usize = 6;

#[derive(Default)]
pub struct Finder {
    /// The bodies that follow the current line, up to the end of the last tag.
    pub bodies: Option<Span>,
    /// The end of what is left to the grammar.
    passed: usize,
}

impl Finder {
    /// Takes in the body of the `<<` at an offset, and says whether there surely is one.
    pub fn find(&mut self, text: &[u8], at: usize) -> bool {
        if at < self.passed {
            return false;
        }
        let Some(opening) = text[at..].strip_prefix(b"<<") else { return false };
        let is_an_end = |pair: &[u8]| pair[1] == b'\n' && pair[0] != b'\\';
        let Some(length) = opening.windows(2).take(LONGEST_LINE).position(is_an_end) else {
            self.passed = at + LONGEST_LINE;
            return false;
        };
        let line_end = at + "<<".len() + length + 1;
        let Some(tag) = tag(&text[..at], &text[at + 2..=line_end]) else {
            self.passed = line_end;
            return false;
        };
        let Span { start, mut end } = self.bodies.clone().unwrap_or(line_end + 1..line_end);
        let strips_tabs = text[at + 2] == b'-';
        for line in text.get(end + 1..).unwrap_or_default().split(|&byte| byte == b'\n') {
            end += 1 + line.len();
            let tabs = line.iter().take_while(|&&byte| strips_tabs && byte == b'\t').count();
            match line[tabs..].strip_prefix(tag) {
                Some([] | [b'\r']) => {
                    self.bodies = Some(start..end);
                    return true;
                }
                Some([b')', ..]) => break,
                _ => {}
            }
        }
        // Every later search could run to the end of the script too.
        self.passed = text.len();
        false
    }
}

/// The tag after a `<<`, unless that may be inside a string or a comment.
fn tag<'t>(before: &[u8], rest_of_line: &'t [u8]) -> Option<&'t [u8]> {
    let word = &rest_of_line[rest_of_line.iter().position(|it| !b"- \"'\\".contains(it))?..];
    let (tag, after) = word.split_at(word.iter().position(|&byte| !is_name_byte(byte))?);
    let is_whole = tag.first()?.is_ascii_alphabetic() && b" \t\r\n\"';&|<>".contains(&after[0]);
    let before =
        before[before.len().saturating_sub(LONGEST_LINE)..].rsplit(|&it| it == b'\n').next()?;
    let is_code = before.len() < LONGEST_LINE
        && before.iter().filter(|&&byte| byte == b'<').count() <= MOST_BEFORE
        && !before.contains(&b'#')
        && has_whole_quotes(before)
        && has_whole_quotes(rest_of_line);
    (is_whole && is_code).then_some(tag)
}
