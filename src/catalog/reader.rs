//! A reader is the rule by which a library turns text into a value. These are its parameters;
//! `value::read` carries them out, and `docs/catalogue.md` explains each.

use super::{Grammar, OnWhen, Otherwise, Outcome, Stored};

#[derive(Debug)]
pub struct Reader {
    pub name: &'static str,
    pub summary: &'static str,
    pub empty: Outcome,
    pub rule: Rule,
}

#[derive(Debug)]
pub enum Rule {
    Integer(IntegerRule),
    Words(WordsRule),
    Presence,
    Names(NamesRule),
    Text { strips_quotes: bool },
    Grammar(Grammar),
    Unverified,
}

#[derive(Debug)]
pub struct IntegerRule {
    pub base: u32,
    pub stored: Stored,
    pub unsigned_scan: bool,
    pub no_digits: Outcome,
    pub trailing: Outcome,
    pub overflow: Outcome,
    pub on_when: OnWhen,
    pub on_words: &'static [&'static str],
}

#[derive(Debug)]
pub struct WordsRule {
    pub on: &'static [&'static str],
    pub off: &'static [&'static str],
    pub any_case: bool,
    pub first_character: bool,
    pub otherwise: Otherwise,
}

#[derive(Debug)]
pub struct NamesRule {
    pub any_case: bool,
    pub unknown: Outcome,
    pub unknown_number: Outcome,
    pub invertible: bool,
    pub unchecked_with: &'static [char],
}
