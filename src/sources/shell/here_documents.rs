//! Finds the bodies of here-documents, so that the outline can hide them. The grammar fails on many:
//! before `;` or `&`, two on a line, or with a line that only starts as the tag does.

use super::outline::has_whole_quotes;
use super::syntax::{Span, is_name_byte};

/// A longer command is left to the grammar, which keeps the work linear.
const LONGEST_LINE: usize = 1_000;

#[derive(Default)]
pub struct Finder {
    /// The bodies that follow the current line, up to the end of the last tag.
    pub bodies: Option<Span>,
    /// Once a tag has no end, every later search could run to the end of the script.
    has_given_up: bool,
}

impl Finder {
    /// Takes in the body of the `<<` at an offset, and says whether there surely is one.
    pub fn find(&mut self, text: &[u8], at: usize) -> bool {
        let Some((tag, line_end)) = opening(text, at).filter(|_| !self.has_given_up) else {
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
        self.has_given_up = true;
        false
    }
}

/// The tag and the end of its line, unless the `<<` may be inside a string or a comment.
fn opening(text: &[u8], at: usize) -> Option<(&[u8], usize)> {
    let rest = text[at..].strip_prefix(b"<<")?;
    let word = &rest[rest.iter().position(|byte| !b"- \"'\\".contains(byte))?..];
    let (tag, after) = word.split_at(word.iter().position(|&byte| !is_name_byte(byte))?);
    let is_whole = tag.first()?.is_ascii_alphabetic() && b" \t\r\n\"';&|<>".contains(&after[0]);
    let before = text[at.saturating_sub(LONGEST_LINE)..at].rsplit(|&byte| byte == b'\n').next()?;
    let is_an_end = |pair: &[u8]| pair[1] == b'\n' && pair[0] != b'\\';
    let end = at + 1 + text[at..].windows(2).take(LONGEST_LINE).position(is_an_end)?;
    let is_code = before.len() < LONGEST_LINE
        && !before.contains(&b'#')
        && has_whole_quotes(before)
        && has_whole_quotes(&text[at..end]);
    (is_whole && is_code).then_some((tag, end))
}
