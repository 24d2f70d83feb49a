//! What is sure about the shell's variables at one point of a script. Every change can be taken
//! back, so that a branch or a subshell costs only as much as it changes.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::syntax::Span;
use crate::catalog;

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
}

impl Default for Value {
    fn default() -> Self {
        Self::Unknown(Rc::default())
    }
}

impl Value {
    pub fn among(mut guesses: Vec<Guess>) -> Self {
        guesses.drain(..guesses.len().saturating_sub(MOST_GUESSES));
        Self::Unknown(guesses.into())
    }
}

impl Setting {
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
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id(usize);

struct Slot {
    name: Rc<str>,
    variable: Variable,
    /// Worked out when it is first passed to a program, as that is slow.
    is_ours: Option<bool>,
}

#[derive(Default)]
pub struct Variables {
    ids: HashMap<Rc<str>, Id>,
    slots: Vec<Slot>,
    ours: Vec<Id>,
    /// The old state of each variable that was changed since the outermost `mark`.
    trail: Vec<(Id, Variable)>,
    marks: Vec<usize>,
    /// Goes up whenever `environment` may have changed.
    pub version: usize,
    pub foreign: Vec<String>,
}

impl Variables {
    pub fn count(&self) -> usize {
        self.slots.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> + use<> {
        (0..self.slots.len()).map(Id)
    }

    pub fn id(&mut self, name: &str) -> Id {
        self.ids.get(name).copied().unwrap_or_else(|| {
            let (id, name) = (Id(self.slots.len()), Rc::<str>::from(name));
            self.ids.insert(name.clone(), id);
            self.slots.push(Slot { name, variable: Variable::default(), is_ours: None });
            id
        })
    }

    pub fn find(&self, name: &str) -> Option<&Variable> {
        self.ids.get(name).map(|&id| self.get(id))
    }

    pub fn get(&self, id: Id) -> &Variable {
        &self.slots[id.0].variable
    }

    pub fn set(&mut self, id: Id, variable: Variable) {
        if variable.export != Export::Inherited {
            self.classify(id);
        }
        let old = self.replace(id, variable);
        if !self.marks.is_empty() {
            self.trail.push((id, old));
        }
    }

    pub fn change(&mut self, name: &str, change: impl FnOnce(&mut Variable)) {
        let id = self.id(name);
        let mut variable = self.get(id).clone();
        change(&mut variable);
        self.set(id, variable);
    }

    fn replace(&mut self, id: Id, variable: Variable) -> Variable {
        let slot = &mut self.slots[id.0];
        self.version += usize::from(slot.is_ours == Some(true));
        std::mem::replace(&mut slot.variable, variable)
    }

    /// Whether a name that is passed to a program is ROCm's. If not, it is noted as foreign.
    pub fn is_ours(&mut self, name: &str) -> bool {
        let id = self.id(name);
        self.classify(id)
    }

    fn classify(&mut self, id: Id) -> bool {
        let slot = &mut self.slots[id.0];
        *slot.is_ours.get_or_insert_with(|| {
            let is_valid = catalog::is_valid_name(&slot.name);
            let is_ours = is_valid && catalog::is_ours(&slot.name);
            self.ours.extend(is_ours.then_some(id));
            self.foreign.extend((is_valid && !is_ours).then(|| slot.name.to_string()));
            is_ours
        })
    }

    pub fn environment(&self) -> Environment {
        let slots = self.ours.iter().map(|id| &self.slots[id.0]);
        slots.filter_map(|slot| Some((slot.name.clone(), slot.variable.received()?))).collect()
    }

    /// How many variables `environment` looks at.
    pub fn count_of_ours(&self) -> usize {
        self.ours.len()
    }

    pub fn mark(&mut self) {
        self.marks.push(self.trail.len());
    }

    /// Takes back all that was changed since the last `mark`, and returns what it had become.
    pub fn take_back(&mut self) -> BTreeMap<Id, Variable> {
        let mut changed = BTreeMap::new();
        let mark = self.marks.pop().unwrap_or_default();
        for (id, old) in self.trail.split_off(mark).into_iter().rev() {
            let newer = self.replace(id, old);
            changed.entry(id).or_insert(newer);
        }
        changed
    }
}
