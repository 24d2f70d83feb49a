//! Splits one command into words, and takes their quotes off as bash does.

use super::escapes;
use super::limits::DEEPEST;
use super::syntax::{Command, Fallback, Part, Word};
use crate::sources::names::{leading_name, leading_token};

/// Keeping a part costs about as much memory as this many steps of copying.
const STEPS_IN_A_PART: usize = 4;
const MOST_PARTS: usize = 1_000;

pub struct Scanner<'t, 'g> {
    text: &'t str,
    pub at: usize,
    /// Where the commands that start at an offset end, as the grammar has it.
    end_of_nested: &'g dyn Fn(usize) -> Option<usize>,
    /// Where the command substitutions that were passed start.
    pub nested: Vec<usize>,
    pub steps: usize,
    depth: usize,
}

/// What a run of parts stands in, which decides what ends it and what a backslash does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Word,
    Quotes,
    Braces { is_quoted: bool },
    Arithmetic { end: usize },
}

impl<'t, 'g> Scanner<'t, 'g> {
    pub fn new(
        text: &'t str,
        at: usize,
        end_of_nested: &'g dyn Fn(usize) -> Option<usize>,
    ) -> Self {
        Self { text, at, end_of_nested, nested: Vec::new(), steps: 0, depth: 0 }
    }

    pub fn skip_to_a_command(&mut self) -> usize {
        loop {
            self.skip_blanks();
            match self.rest().as_bytes() {
                [b'\n' | b';', ..] => self.at += 1,
                _ => return self.at,
            }
        }
    }

    /// The command that starts here. Nothing if none does, or if a quote in it is never closed.
    pub fn command(&mut self) -> Option<Command<'t>> {
        let (start, mut words, mut is_redirected) = (self.at, Vec::new(), false);
        loop {
            let end = self.at;
            self.skip_blanks();
            if let Some(operator) = self.redirection() {
                is_redirected |= operator.contains('>') && !operator.ends_with('&');
                self.skip_blanks();
                self.word(Within::Word)?;
            } else if self.rest().starts_with(['\n', ';', '&', '|', ')']) || self.rest().is_empty()
            {
                is_redirected |= self.rest().starts_with('|') && !self.rest().starts_with("||");
                return (end > start).then_some(Command { words, span: start..end, is_redirected });
            } else {
                words.push(self.word(Within::Word)?);
            }
        }
    }

    fn rest(&self) -> &'t str {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let is_there = self.rest().starts_with(prefix);
        self.at += if is_there { prefix.len() } else { 0 };
        is_there
    }

    fn next_char(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|next| self.at += next.len_utf8())
    }

    /// A carriage return is not a blank to the shell.
    fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.rest().starts_with('#') {
            self.at += self.rest().find('\n').unwrap_or(self.rest().len());
        }
    }

    fn redirection(&mut self) -> Option<&'static str> {
        const OPERATORS: [&str; 12] =
            ["<<<", "<<-", "&>>", "<<", ">>", "&>", ">&", "<&", ">|", "<>", "<", ">"];
        let rest = self.rest().trim_start_matches(|c: char| c.is_ascii_digit());
        let is_one = rest.starts_with(['<', '>', '&']) && !rest[1..].starts_with('(');
        let operator = OPERATORS.into_iter().find(|it| is_one && rest.starts_with(it))?;
        self.at = self.text.len() - rest.len() + operator.len();
        Some(operator)
    }

    fn word(&mut self, within: Within) -> Option<Word<'t>> {
        let (start, mut parts) = (self.at, Vec::new());
        self.parts(within, &mut parts)?;
        self.steps += STEPS_IN_A_PART * parts.len();
        parts.shrink_to_fit();
        Some(Word { source: self.text.get(start..self.at)?, start, parts })
    }

    fn parts(&mut self, within: Within, parts: &mut Vec<Part<'t>>) -> Option<()> {
        let is_quoted = !matches!(within, Within::Word | Within::Braces { is_quoted: false });
        let mut previous = None;
        while !self.is_at_the_end(within) {
            let start = self.at;
            let next = self.next_char()?;
            let part = match next {
                '\\' => self.escape(within, is_quoted),
                '$' => self.dollar(is_quoted, parts)?,
                '`' => self.backquotes(start)?,
                '"' => self.double_quotes(parts)?,
                '\'' if !is_quoted => Some(Part::Text(self.until('\'')?.into())),
                // Shells differ on what these quote.
                '\'' if within != Within::Quotes => Some(Part::Unknown),
                '~' if !is_quoted && matches!(previous, None | Some('=' | ':')) => {
                    Some(Part::Unknown)
                }
                '(' | '<' | '>' if within == Within::Word => self.brackets(start)?,
                '*' | '?' | '[' | '{' if !is_quoted => Some(Part::Pattern(next)),
                _ => {
                    push_text(parts, &self.text[start..self.at]);
                    None
                }
            };
            match part {
                Some(Part::Text(text)) => push_text(parts, &text),
                part => parts.extend(part),
            }
            if parts.len() > MOST_PARTS {
                parts.truncate(1);
                parts.push(Part::Unknown);
            }
            previous = if &self.text[start..self.at] == "\\\n" { previous } else { Some(next) };
        }
        Some(())
    }

    fn is_at_the_end(&self, within: Within) -> bool {
        match (within, self.rest().as_bytes()) {
            (Within::Word, [b'<' | b'>', b'(', ..]) => false,
            (Within::Word, [next, ..]) => b" \t\n;&|<>)".contains(next),
            (Within::Word, []) | (Within::Quotes, [b'"', ..]) => true,
            (Within::Braces { .. }, [b'}', ..]) => true,
            (Within::Arithmetic { end }, _) => self.at >= end,
            _ => false,
        }
    }

    fn escape(&mut self, within: Within, is_quoted: bool) -> Option<Part<'t>> {
        Some(Part::Text(match self.next_char() {
            Some('\n') => return None,
            Some(next) if !is_quoted || "$`\"\\".contains(next) => next.into(),
            Some(_) if within != Within::Quotes => return Some(Part::Unknown),
            Some(next) => format!("\\{next}"),
            None => "\\".into(),
        }))
    }

    fn double_quotes(&mut self, parts: &mut Vec<Part<'t>>) -> Option<Option<Part<'t>>> {
        // Even with nothing between them, they make a word.
        push_text(parts, "");
        self.parts(Within::Quotes, parts)?;
        self.at += 1;
        Some(None)
    }

    fn until(&mut self, close: char) -> Option<&'t str> {
        let (inside, _) = self.rest().split_once(close)?;
        self.at += inside.len() + 1;
        Some(inside)
    }

    fn until_unescaped(&mut self, close: char) -> Option<&'t str> {
        let start = self.at;
        loop {
            match self.next_char()? {
                '\\' => _ = self.next_char(),
                next if next == close => return Some(&self.text[start..self.at - 1]),
                _ => {}
            }
        }
    }

    fn backquotes(&mut self, start: usize) -> Option<Option<Part<'t>>> {
        self.until_unescaped('`')?;
        self.nested.extend(((self.end_of_nested)(start) == Some(self.at)).then_some(start));
        Some(Some(Part::Unknown))
    }

    /// Passes commands, an array or a pattern in round brackets, the first of which is near `start`.
    fn brackets(&mut self, start: usize) -> Option<Option<Part<'t>>> {
        match (self.end_of_nested)(start).filter(|end| self.text.is_char_boundary(*end)) {
            Some(end) => {
                self.nested.push(start);
                self.at = end;
            }
            None => self.at = self.closing_bracket(start)?,
        }
        Some(Some(Part::Unknown))
    }

    /// The offset after the bracket that closes the first one from `start` on.
    fn closing_bracket(&mut self, start: usize) -> Option<usize> {
        let mut ahead = Self::new(self.text, start, self.end_of_nested);
        let mut depth = 0;
        loop {
            self.steps += 1;
            match ahead.next_char()? {
                '\\' => _ = ahead.next_char(),
                '\'' => _ = ahead.until('\'')?,
                '"' => _ = ahead.until_unescaped('"')?,
                ' ' | '\t' | '\n' => ahead.skip_blanks(),
                '(' => depth += 1,
                ')' if depth == 1 => return Some(ahead.at),
                ')' => depth -= 1,
                _ => {}
            }
        }
    }

    fn dollar(&mut self, is_quoted: bool, parts: &mut Vec<Part<'t>>) -> Option<Option<Part<'t>>> {
        let start = self.at - 1;
        if let Some(name) = leading_name(self.rest()) {
            self.at += name.len();
            // A name may go on after a joined line, and in zsh `$name[1]` is an element.
            return Some(Some(
                match self.rest().starts_with("\\\n") || self.rest().starts_with('[') {
                    true => Part::Unknown,
                    false => Part::Parameter { name, is_quoted, fallback: None },
                },
            ));
        }
        Some(Some(match self.rest().as_bytes() {
            [b'{', ..] => self.deeper(|it| it.braces(is_quoted))?,
            [b'(', b'(', ..] if (self.end_of_nested)(start).is_none() => {
                self.deeper(Self::arithmetic)?
            }
            [b'(', ..] => return self.brackets(start),
            [b'[', ..] => self.until(']').map(|_| Part::Unknown)?,
            [b'"', ..] if !is_quoted && self.eat("\"") => return self.double_quotes(parts),
            [b'\'', ..] if !is_quoted && self.eat("'") => {
                escapes::decode(self.until_unescaped('\'')?).map_or(Part::Unknown, Part::Text)
            }
            [b'0'..=b'9' | b'@' | b'*' | b'#' | b'?' | b'$' | b'!' | b'-', ..] => {
                self.next_char().map(|_| Part::Unknown)?
            }
            [b'\\', b'\n', ..] => Part::Unknown,
            _ => Part::Text("$".into()),
        }))
    }

    fn deeper(&mut self, read: impl FnOnce(&mut Self) -> Option<Part<'t>>) -> Option<Part<'t>> {
        self.depth += 1;
        let part = if self.depth > DEEPEST { None } else { read(self) };
        self.depth -= 1;
        part
    }

    fn braces(&mut self, is_quoted: bool) -> Option<Part<'t>> {
        self.at += 1;
        let name = leading_token(self.rest());
        self.at += name.len();
        if !name.is_empty() && self.eat("}") {
            return Some(Part::Parameter { name, is_quoted, fallback: None });
        }
        let has_colon = self.eat(":");
        let operator =
            self.rest().bytes().next().filter(|it| !name.is_empty() && b"-=+?".contains(it));
        self.at += usize::from(operator.is_some());
        let word = self.word(Within::Braces { is_quoted: is_quoted && operator.is_some() })?;
        self.at += 1;
        let fallback = operator.map(|operator| Box::new(Fallback { operator, has_colon, word }));
        Some(if fallback.is_some() {
            Part::Parameter { name, is_quoted, fallback }
        } else {
            Part::Unknown
        })
    }

    fn arithmetic(&mut self) -> Option<Part<'t>> {
        let (inner, outer) = (self.closing_bracket(self.at + 1)?, self.closing_bracket(self.at)?);
        self.at += 2;
        let is_arithmetic = outer == inner + 1;
        let word =
            is_arithmetic.then(|| self.word(Within::Arithmetic { end: inner - 1 })).flatten();
        self.at = outer;
        Some(word.map_or(Part::Unknown, Part::Arithmetic))
    }
}

fn push_text(parts: &mut Vec<Part>, text: &str) {
    match parts.last_mut() {
        Some(Part::Text(last)) => last.push_str(text),
        _ => parts.push(Part::Text(text.into())),
    }
}
