//! The copy of a script that the grammar is shown: the same length, with the insides of words
//! painted over.
//!
//! Only the script's structure is asked of tree-sitter-bash. Inside words it rejects valid shell
//! (`${x:$a:$b}`, most of zsh) and misreads some in silence: it splits `$a-b/$c` in two, and joins
//! `A=1 B=2` to the command on the next line. `words` reads them from the script itself.

use super::syntax::is_name_byte;

/// Part of a word wherever it stands, and never part of a name or a keyword.
const PAINT: u8 = b'.';
/// How far a closing bracket is looked for, which keeps the search linear.
const REACH: usize = 400;

pub fn of(text: &str) -> Vec<u8> {
    let mut outline = text.as_bytes().to_vec();
    let mut at = 0;
    if text.starts_with('\u{feff}') {
        at = '\u{feff}'.len_utf8();
        outline[..at].fill(b' ');
    }
    while at < outline.len() {
        let (before, rest) = text.as_bytes().split_at(at);
        if let Some(length) = arithmetic_length(rest) {
            // `for ((;;))` needs its semicolons.
            let inside = outline[at + 2..at + length - 2].iter_mut();
            inside.filter(|byte| **byte != b';').for_each(|byte| *byte = b'1');
            at += length;
        } else if let Some(length) = needless_length(before, rest) {
            outline[at..at + length].fill(b' ');
            at += length;
        } else {
            let length = painted_length(before, rest);
            outline[at..at + length].fill(PAINT);
            at += length.max(1);
        }
    }
    outline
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
        [b'$', b'(' | b'\'', ..] | [b'=', b'(', ..] => 0,
        [b'*' | b'?' | b'@' | b'!', b'(', ..] => bracketed().unwrap_or(0),
        [b'(', next, ..] if *next != b')' && ends_in_a_glob(before) => {
            bracketed_length(rest).unwrap_or(0)
        }
        [b'[', b'[', b' ', ..] => test_length(rest).unwrap_or(2),
        [b'<', b'>', ..] | [b'$' | b'=' | b'[' | b']', ..] => 1,
        [b'#' | b'%' | b'@' | b'?', ..] => {
            usize::from(before.last().is_some_and(|&byte| is_name_byte(byte)))
        }
        [b'\t' | b'\n' | b'\r' | b' '..=b'~', ..] => 0,
        _ => 1,
    }
}

/// What the grammar does not expect in front of a compound command.
fn needless_length(before: &[u8], rest: &[u8]) -> Option<usize> {
    const COMPOUNDS: [&[u8]; 5] = [b"{ ", b"{\n", b"for ", b"while ", b"(("];
    let after = rest.strip_prefix(b"time ").or_else(|| rest.strip_prefix(b"! "))?;
    let is_a_word = before.last().is_none_or(u8::is_ascii_whitespace);
    let is_needless = is_a_word && COMPOUNDS.iter().any(|it| after.starts_with(it));
    is_needless.then_some(rest.len() - after.len())
}

/// Whether a bracket here would be zsh's, as in `*.zsh(N)`.
fn ends_in_a_glob(before: &[u8]) -> bool {
    let mut word = before.iter().rev().take(REACH);
    word.find(|&&byte| !is_name_byte(byte) && !b"./-".contains(&byte)) == Some(&b'*')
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
    let mut line = text.iter().take(REACH).take_while(|&&byte| byte != b'\n');
    let length = 1 + line.position(|&byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth == 0
    })?;
    has_whole_quotes(&text[..length]).then_some(length)
}

fn has_whole_quotes(text: &[u8]) -> bool {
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
    let text = &text[..text.len().min(REACH * 4)];
    for at in 3..text.len() {
        match &text[at..] {
            [b' ' | b'\t', b']', b']', ..] if has_whole_quotes(&text[..at]) => return Some(at + 3),
            [b'[', b'[', b' ', ..] => break,
            [b'\n', rest @ ..] => {
                let (last, next) = (text[..at].trim_ascii_end().last(), rest.trim_ascii_start());
                let goes_on = matches!(last, Some(b'\\' | b'&' | b'|'))
                    || matches!(next, [b'&' | b'|' | b']', ..]);
                if !goes_on {
                    break;
                }
            }
            _ => {}
        }
    }
    None
}
