//! What can be said of one variable without running the script.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::limits::BYTES_IN_A_STEP;
use super::syntax::Span;

/// Of the literals that one variable may have, only so many of the latest are kept.
const MOST_GUESSES: usize = 64;

/// Where something is written: a `Place` without its line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Site {
    pub span: Span,
    pub value: Option<Span>,
}

/// Text that a variable has on some way through the script.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Guess {
    pub text: Rc<str>,
    pub site: Site,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Known(Rc<str>),
    Unset,
    Unknown(Rc<[Guess]>),
}

/// A value, and where it was given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setting {
    pub value: Value,
    pub site: Site,
}

/// ROCm's part of what a program receives.
pub type Environment = BTreeMap<Rc<str>, Setting>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Export {
    /// Only if the caller had exported it.
    #[default]
    Inherited,
    Yes,
    No,
    Maybe,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variable {
    pub setting: Setting,
    pub export: Export,
    /// Read-only, an array, a reference or the like: it may not hold what is assigned to it.
    pub is_special: bool,
    pub is_local: bool,
}

impl Default for Value {
    fn default() -> Self {
        Self::Unknown(Rc::default())
    }
}

impl Export {
    pub fn is_possible(self) -> bool {
        matches!(self, Self::Yes | Self::Maybe)
    }

    /// The mark, once something may have exported the variable again.
    pub fn unless_changed(self) -> Self {
        if self == Self::No { Self::Maybe } else { self }
    }
}

impl Value {
    /// What it costs to copy.
    pub fn steps(&self) -> usize {
        match self {
            Self::Known(text) => text.len() / BYTES_IN_A_STEP,
            Self::Unset => 0,
            Self::Unknown(all) => all.iter().map(|it| 1 + it.text.len() / BYTES_IN_A_STEP).sum(),
        }
    }

    pub fn among(mut guesses: Vec<Guess>) -> Self {
        guesses.drain(..guesses.len().saturating_sub(MOST_GUESSES));
        Self::Unknown(guesses.into())
    }
}

impl Setting {
    pub fn unknown(span: Span) -> Self {
        Self { value: Value::default(), site: Site { span, value: None } }
    }

    pub fn guesses(&self) -> Vec<Guess> {
        match &self.value {
            Value::Known(text) => vec![Guess { text: text.clone(), site: self.site.clone() }],
            Value::Unset => Vec::new(),
            Value::Unknown(guesses) => guesses.to_vec(),
        }
    }

    /// The same, but no longer sure.
    pub fn doubted(&self) -> Self {
        match self.value {
            Value::Unknown(_) => self.clone(),
            _ => Self { value: Value::among(self.guesses()), site: self.site.clone() },
        }
    }
}

impl Variable {
    /// What a program that started now would be given.
    pub fn received(&self) -> Option<Setting> {
        match self.export {
            Export::Inherited => None,
            Export::Yes => Some(self.setting.clone()),
            Export::No => Some(Setting { value: Value::Unset, site: self.setting.site.clone() }),
            Export::Maybe => Some(self.setting.doubted()),
        }
    }

    /// What is left when either of two ways may have been taken.
    pub fn or(&self, later: &Self) -> Self {
        let mut guesses = self.setting.guesses();
        guesses.extend(later.setting.guesses());
        guesses.sort_by_key(|guess| guess.site.span.start);
        guesses.dedup();
        let site = std::cmp::max_by_key(&self.setting.site, &later.setting.site, |it| it.span.end);
        Self {
            setting: Setting { value: Value::among(guesses), site: site.clone() },
            export: if self.export == later.export { self.export } else { Export::Maybe },
            is_special: self.is_special || later.is_special,
            is_local: self.is_local || later.is_local,
        }
    }
}
