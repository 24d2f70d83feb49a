//! The copy of a script that the grammar is shown: the same length, with the insides of words
//! painted over.
//!
//! Only the script's structure is asked of tree-sitter-bash. Inside words it rejects valid shell
//! (`${x:$a:$b}`, most of zsh) and misreads some in silence: it splits `$a-b/$c` in two, and joins
//! `A=1 B=2` to the command on the next line. `words` reads them from the script itself.

use super::here_documents::Finder;
use crate::sources::names::is_name_byte;

/// Part of a word wherever it stands, and never part of a name or a keyword.
const PAINT: u8 = b',';
/// Brackets that nest deeper are left to the grammar, which keeps the search for their ends linear.
const DEEPEST: i32 = 8;
const LONGEST_PIPELINE: i32 = 500;

pub fn of(text: &str) -> Vec<u8> {
    let mut outline = text.as_bytes().to_vec();
    let (mut at, mut finder) = (0, Finder::default());
    if text.starts_with('\u{feff}') {
        at = '\u{feff}'.len_utf8();
        outline[..at].fill(b' ');
    }
    while at < outline.len() {
        let (before, rest) = text.as_bytes().split_at(at);
        if let Some(bodies) = finder.bodies.take_if(|it| it.start <= at) {
            // The grammar is shown one long comment.
            outline[bodies.clone()].fill(b'#');
            at = at.max(bodies.end);
        } else if rest.starts_with(b"<<<") || finder.find(text.as_bytes(), at) {
            let length = if b"<-".contains(&rest[2]) { 3 } else { 2 };
            outline[at + 1..at + length].fill(b' ');
            at += length;
        } else if let Some(length) = arithmetic_length(rest) {
            // `for ((;;))` needs its semicolons.
            let inside = outline[at + 2..at + length - 2].iter_mut();
            inside.filter(|byte| **byte != b';').for_each(|byte| *byte = b'1');
            at += length;
        } else if let Some(stand_in) = stand_in(before, rest) {
            outline[at..at + stand_in.len()].copy_from_slice(stand_in.as_bytes());
            at += stand_in.len();
        } else if closes_a_group(before, rest) {
            outline[at] = b';';
            at += 1;
        } else {
            let length = painted_length(before, rest);
            outline[at..at + length].fill(PAINT);
            at += length.max(1);
        }
    }
    cut_long_pipelines(&mut outline);
    outline
}

/// The grammar's memory can grow as the square of a pipeline's length. What is cut is not read.
fn cut_long_pipelines(outline: &mut [u8]) {
    let (mut stages, mut last) = (0, b'\n');
    for byte in outline.iter_mut().filter(|byte| !b" \t".contains(byte)) {
        match (*byte, last) {
            (b'\n', b'|' | b'\\') => continue,
            (b'\n', _) => stages = 0,
            (b'|', b'|') => stages -= 1,
            (b'|', _) => stages += 1,
            _ => {}
        }
        last = *byte;
        if last == b'|' && stages > LONGEST_PIPELINE {
            *byte = PAINT;
        }
    }
}

fn painted_length(before: &[u8], rest: &[u8]) -> usize {
    let bracketed = || bracketed_length(&rest[1..]).map(|length| 1 + length);
    match rest {
        // These may be inside single quotes, join two lines, or quote the tag of a here-document.
        [b'\\', b'\'' | b'\n', ..] => 0,
        [b'\\', next, ..] if is_name_byte(*next) => usize::from(before.ends_with(b"\n")),
        [b'\\', _, ..] | [b'$', b'$' | b'#', ..] => 2,
        [b'$', b'(', b'(', ..] => arithmetic_length(&rest[1..]).map_or(0, |length| 1 + length),
        [b'$', b'{' | b'[', ..] => bracketed().unwrap_or(0),
        [b'$', b'(' | b'\'', ..] => 0,
        [b'=' | b'*' | b'?' | b'@' | b'!', b'(', ..] => bracketed().unwrap_or(0),
        [b'(', ..] if is_a_qualifier(before, rest) => bracketed_length(rest).unwrap_or(0),
        [b'`', ..] => backquoted_length(rest).unwrap_or(0),
        [b'[', b'[', b' ', ..] => test_length(rest).unwrap_or(2),
        [b'<', b'>', ..] | [b'*', b'"' | b'\'', ..] | [b'$' | b'=' | b'[' | b']', ..] => 1,
        [b'#' | b'%' | b'@' | b'?', ..] => {
            usize::from(before.last().is_some_and(|&byte| is_name_byte(byte)))
        }
        [b'\t' | b'\n' | b'\r' | b' '..=b'~', ..] => 0,
        _ => 1,
    }
}

/// Text of the same structure, for forms that the grammar does not know. Most are zsh's.
fn stand_in(before: &[u8], rest: &[u8]) -> Option<String> {
    const STAND_INS: [(&str, &str); 10] = [
        ("time {", "     {"),
        ("time for ", "     for "),
        ("time while ", "     while "),
        ("! {", "  {"),
        ("! ((", " "),
        ("function {", "         {"),
        ("} always {", "};       {"),
        ("&|", "& "),
        ("&!", "& "),
        ("\\\n\n", " "),
    ];
    if matches!(rest, b"\\\n" | b"\\") {
        return Some(" ".into());
    } else if !before.last().is_none_or(u8::is_ascii_whitespace) {
        return None;
    }
    let last = || before.iter().rfind(|byte| !b" \t".contains(byte)).unwrap_or(&b'\n');
    let loops = || {
        let mut words = before[before.len().saturating_sub(40)..].rsplit(u8::is_ascii_whitespace);
        words.nth(2) == Some(b"for")
    };
    match rest {
        [b'(', b')', b' ', b'{', ..] if *last() == b'\n' => Some("  ".into()),
        // After a pipeline of three, the grammar may join the next line to it. A list is safe.
        [b'|', b' ', after @ ..] if !may_be_a_pattern(after) => Some("||".into()),
        [b'(', ..] if loops() => Some(" ".repeat(bracketed_length(rest)?)),
        _ => STAND_INS.iter().find(|it| rest.starts_with(it.0.as_bytes())).map(|it| it.1.into()),
    }
}

/// Whether the text after a `|` may end in the bracket of a `case` pattern.
fn may_be_a_pattern(after: &[u8]) -> bool {
    let mut line = after.iter().take(400);
    line.find(|byte| b"\n;(\\)".contains(byte)).is_none_or(|byte| b"\\)".contains(byte))
}

/// Whether this is the blank in the end of zsh's `{ command }`, where bash wants a semicolon.
fn closes_a_group(before: &[u8], rest: &[u8]) -> bool {
    matches!(rest, [b' ', b'}'] | [b' ', b'}', b'\n', ..])
        && before.last().is_some_and(|&byte| is_name_byte(byte) || b"\"'*@-".contains(&byte))
        && before
            .rsplit(|&byte| byte == b'\n')
            .next()
            .is_some_and(|it| it.windows(2).any(|it| it == b"{ "))
}

/// Whether a bracket holds one of zsh's qualifiers of a pattern, as in `*.zsh(N)`.
fn is_a_qualifier(before: &[u8], rest: &[u8]) -> bool {
    matches!(rest, [b'(', b'N' | b'.' | b'/' | b':', ..])
        && before.last().is_some_and(|&byte| is_name_byte(byte) || b"\"}]".contains(&byte))
}

/// The length of a command in backquotes, unless it may have a setting of its own to be read.
fn backquoted_length(text: &[u8]) -> Option<usize> {
    let length = 2 + text[1..].iter().position(|byte| b"`\n".contains(byte))?;
    let whole = &text[..length];
    let assigns = whole.windows(2).any(|pair| pair[0].is_ascii_uppercase() && pair[1] == b'=');
    (whole.ends_with(b"`") && !assigns && has_whole_quotes(whole)).then_some(length)
}

/// The length of a bracket and what it holds, if it closes on this line and cuts no quote in two.
fn bracketed_length(text: &[u8]) -> Option<usize> {
    let open = *text.first()?;
    let close = match open {
        b'(' => b')',
        b'[' => b']',
        _ => b'}',
    };
    let mut depth = 0;
    let mut line = text.iter().take_while(|&&byte| byte != b'\n');
    let length = 1 + line.position(|&byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth == 0 || depth > DEEPEST
    })?;
    (depth == 0 && has_whole_quotes(&text[..length])).then_some(length)
}

pub fn has_whole_quotes(text: &[u8]) -> bool {
    let (mut open, mut bytes) = (None, text.iter());
    while let Some(&byte) = bytes.next() {
        match (byte, open) {
            (b'\\', None | Some(b'"')) => _ = bytes.next(),
            (b'"' | b'\'', None) => open = Some(byte),
            _ if open == Some(byte) => open = None,
            _ => {}
        }
    }
    open.is_none()
}

/// The length of `(( ))`, which `((a) | (b))` is not.
fn arithmetic_length(text: &[u8]) -> Option<usize> {
    let inner = bracketed_length(text.strip_prefix(b"(").filter(|it| it.starts_with(b"("))?)?;
    (text.get(1 + inner) == Some(&b')')).then_some(inner + 2)
}

/// The length of `[[ ]]`.
pub fn test_length(text: &[u8]) -> Option<usize> {
    let inside = text.strip_prefix(b"[[ ")?;
    let (mut last, mut is_on_a_new_line) = (b'|', false);
    for (at, &byte) in inside.iter().enumerate() {
        if byte.is_ascii_whitespace() {
            is_on_a_new_line |= byte == b'\n';
            if inside[at + 1..].starts_with(b"]]") {
                return has_whole_quotes(&inside[..at]).then_some(at + "[[  ]]".len());
            }
            continue;
        }
        let goes_on = !is_on_a_new_line || b"\\&|".contains(&last) || b"&|".contains(&byte);
        if !goes_on || inside[at..].starts_with(b"[[ ") {
            break;
        }
        (last, is_on_a_new_line) = (byte, false);
    }
    None
}
