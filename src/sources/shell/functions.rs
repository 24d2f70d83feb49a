//! Functions, and their local variables.

use std::rc::Rc;

use super::flow::Shell;
use super::limits::Result;
use super::setting::{Setting, Variable};
use super::syntax::{Span, Statement};
use super::variables::Id;

const STEPS_IN_A_CALL: usize = 16;

#[derive(Default)]
pub struct Function<'t> {
    /// More than one if it is defined in a branch.
    bodies: Vec<Rc<[Statement<'t>]>>,
    order: usize,

    was_called: bool,
}

/// A function that is running.
pub struct Frame<'t> {
    body: Rc<[Statement<'t>]>,
    /// The nesting of branches and subshells at its top level.
    nesting: usize,
    /// What its locals hide.
    hidden: Vec<(Id, Variable)>,
}

impl<'t> Shell<'t> {
    pub fn define(&mut self, name: &'t str, body: &Rc<[Statement<'t>]>) {
        let (order, is_sure) = (self.functions.len(), self.nesting() == 0);
        let function =
            self.functions.entry(name).or_insert(Function { order, ..Function::default() });
        function.bodies.retain(|known| !is_sure && !Rc::ptr_eq(known, body));
        function.bodies.push(body.clone());
        self.budget.owe(function.bodies.len());
    }

    /// A function may return at any point, so nothing that it sets is sure after it.
    pub fn call(&mut self, name: &str) -> Result<()> {
        let Some(function) = self.functions.get_mut(name) else { return Ok(()) };
        function.was_called |= !self.is_rehearsing;
        for body in function.bodies.clone() {
            if self.frames.iter().any(|frame| Rc::ptr_eq(&frame.body, &body)) {
                // What the outer call goes on to do is not known yet.
                self.doubt_everything();
                continue;
            }
            self.budget.owe(STEPS_IN_A_CALL);
            let nesting = self.nesting() + 1;
            self.frames.push(Frame { body: body.clone(), nesting, hidden: Vec::new() });
            let (result, mut changed) = self.branch(|shell| shell.run(&body));
            result?;
            changed.extend(self.frames.pop().into_iter().flat_map(|it| it.hidden).rev());
            changed.retain(|&id, variable| self.variables.get(id) != variable);
            changed.into_iter().for_each(|(id, variable)| self.allow(id, &variable));
        }
        Ok(())
    }

    /// Runs the functions that the script leaves for others to call. The last comes first, as it is
    /// the likeliest to call the rest.
    pub fn call_the_uncalled(&mut self) -> Result<()> {
        let mut names = Vec::from_iter(self.functions.iter().map(|(name, it)| (it.order, *name)));
        names.sort_unstable();
        for (_, name) in names.into_iter().rev() {
            if self.functions.get(name).is_some_and(|function| !function.was_called) {
                self.call(name)?;
            }
        }
        Ok(())
    }

    pub fn make_local(&mut self, name: &str, span: Span) {
        let (id, nesting) = (self.variables.id(name), self.nesting());
        let Some(frame) = self.frames.last_mut() else { return };
        let hidden = self.variables.get(id).clone();
        let (setting, export) = (Setting::unknown(span), hidden.export.unless_changed());
        self.variables.set(id, Variable { setting, export, is_local: true, ..hidden });
        // One that is made in a branch may not be there, and then later changes reach the caller.
        if frame.nesting == nesting {
            frame.hidden.push((id, hidden));
        }
    }
}
