//! What is sure about the shell's variables at one point of a script. Every change can be taken
//! back, so that a branch or a subshell costs only as much as it changes.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::limits::MOST_VARIABLES;
use super::setting::{Environment, Export, Variable};
use crate::catalog;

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
        // Past the limit the script is about to be refused, so any slot will do.
        let overflow = (self.count() > MOST_VARIABLES).then_some(Id(MOST_VARIABLES));
        self.ids.get(name).copied().or(overflow).unwrap_or_else(|| {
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
