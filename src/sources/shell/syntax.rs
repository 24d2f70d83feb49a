//! A script, reduced to what decides the environment of its commands.

use std::ops::Range;
use std::rc::Rc;

use crate::sources::names::leading_name;

/// Bytes of the script.
pub type Span = Range<usize>;

pub type Block<'t> = Vec<Statement<'t>>;

#[derive(Debug)]
pub enum Statement<'t> {
    Command(Command<'t>),
    /// A subshell, a stage of a pipeline or a background job. What it sets stays inside.
    Subshell(Vec<Self>),
    /// A condition or a command substitution, which is run for its answer.
    Question(Vec<Self>),
    /// One of the arms runs. An empty arm stands for none of the others.
    Choice(Vec<Vec<Self>>),
    Loop(Vec<Self>),
    /// The head of a `for` loop.
    Each {
        name: Span,
        values: Vec<Word<'t>>,
    },
    Function {
        name: &'t str,
        body: Rc<[Self]>,
    },
    /// `[[ ]]`, or the subject or a pattern of `case`.
    Test(Span),
    /// `(( ))`.
    Arithmetic(Span),
    HereDocument(Span),
    Unread(Span, Obstacle),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Syntax,
    /// After `fi`, `done` and the like.
    CarriageReturn,
    TooBroken,
}

/// Assignments, a name and arguments, without redirections.
#[derive(Debug)]
pub struct Command<'t> {
    pub words: Vec<Word<'t>>,
    pub span: Span,
    /// Whether its output goes to a file or a pipe.
    pub is_redirected: bool,
}

#[derive(Debug)]
pub struct Word<'t> {
    /// As it is written, with its quotes.
    pub source: &'t str,
    pub start: usize,
    pub parts: Vec<Part<'t>>,
}

#[derive(Debug)]
pub enum Part<'t> {
    /// Text without its quotes.
    Text(String),
    /// An unquoted `*`, `?`, `[` or `{`, which may expand in an argument but not in an assignment.
    Pattern(char),
    Parameter {
        name: &'t str,
        is_quoted: bool,
        fallback: Option<Box<Fallback<'t>>>,
    },
    Arithmetic(Word<'t>),
    /// A command's output, a home folder, an array, an edited parameter and the like.
    Unknown,
}

/// The `:-word` of `${NAME:-word}`, and its kin.
#[derive(Debug)]
pub struct Fallback<'t> {
    /// `-`, `=`, `+` or `?`.
    pub operator: u8,
    /// With a colon, empty counts as unset.
    pub has_colon: bool,
    pub word: Word<'t>,
}

/// The start of `NAME=value`, `NAME+=value` or `NAME[1]=value`.
pub struct Target<'t> {
    pub name: &'t str,
    pub appends: bool,
    pub is_array: bool,
    /// The length of all that comes before the value.
    pub length: usize,
}

impl<'t> Target<'t> {
    /// For text as it stands in the script, where `(` starts an array.
    pub fn written(source: &'t str) -> Option<Self> {
        let target = Self::of(source)?;
        Some(Self {
            is_array: target.is_array || source[target.length..].starts_with('('),
            ..target
        })
    }

    pub fn of(text: &'t str) -> Option<Self> {
        let name = leading_name(text)?;
        let (between, value) = text[name.len()..].split_once('=')?;
        let index = between.strip_suffix('+').unwrap_or(between);
        let is_indexed = index.starts_with('[') && index.ends_with(']');
        (index.is_empty() || is_indexed).then_some(Self {
            name,
            appends: index != between,
            is_array: is_indexed,
            length: text.len() - value.len(),
        })
    }
}

impl<'t> Word<'t> {
    pub fn span(&self) -> Span {
        self.start..self.start + self.source.len()
    }

    /// What the word assigns, if the shell sees an assignment in it before it expands anything.
    pub fn target(&self) -> Option<Target<'t>> {
        Target::written(self.source)
    }

    pub fn is_literal(&self) -> bool {
        self.parts.iter().all(|part| matches!(part, Part::Text(_) | Part::Pattern(_)))
    }
}
