//! Follows statements from top to bottom, without ever deciding a condition.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use super::launches::Launches;
use super::limits::{Budget, DEEPEST, Limit, MOST_VARIABLES, Result};
use super::syntax::{Span, Statement, Word, names_in};
use super::unexported::Uses;
use super::variables::{Export, Id, Setting, Site, Value, Variable, Variables};
use crate::sources::Contents;
use crate::text::Lines;

#[derive(Default)]
pub struct Shell<'t> {
    pub text: &'t str,
    pub budget: Budget,
    pub variables: Variables,
    pub launches: Launches,
    pub uses: Uses,
    /// The variables that some condition has looked at.
    pub tested: HashSet<&'t str>,
    /// For each function that is running, the variables that its locals hide.
    pub frames: Vec<Vec<(Id, Variable)>>,
    /// How many branches, loops and functions are around the current statement.
    pub branches: usize,
    pub subshells: usize,
    pub is_asking: bool,
    /// Whether a loop is being run only to learn what it changes.
    pub is_rehearsing: bool,
    pub has_exited: bool,
    /// Where the current command starts.
    pub offset: usize,
    functions: HashMap<&'t str, Function<'t>>,
    depth: usize,
}

#[derive(Default)]
struct Function<'t> {
    /// More than one if it is defined in a branch.
    bodies: Vec<Rc<[Statement<'t>]>>,
    offset: usize,
    is_running: bool,
    was_called: bool,
}

impl<'t> Shell<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, ..Self::default() }
    }

    pub fn run(&mut self, statements: &[Statement<'t>]) -> Result<()> {
        // A function adds its own nesting to that of its caller.
        self.depth += 1;
        if self.depth > DEEPEST * 2 {
            return Err(Limit::Depth.at(self.offset));
        }
        for statement in statements {
            if !self.has_exited {
                self.step(statement)?;
            }
            self.budget.spend(1, self.offset)?;
            if self.variables.count() > MOST_VARIABLES {
                return Err(Limit::Variables.at(self.offset));
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn step(&mut self, statement: &Statement<'t>) -> Result<()> {
        match statement {
            Statement::Command(command) => self.command(command)?,
            Statement::Subshell(body) => {
                self.notice_a_lone_export(body);
                self.subshells += 1;
                let locals = self.frames.last().map_or(0, Vec::len);
                self.variables.mark();
                self.run(body)?;
                self.variables.take_back();
                self.frames.last_mut().into_iter().for_each(|frame| frame.truncate(locals));
                self.subshells -= 1;
            }
            Statement::Question(body) => {
                let was_asking = std::mem::replace(&mut self.is_asking, true);
                self.run(body)?;
                self.is_asking = was_asking;
            }
            Statement::Choice(arms) => self.choose(arms)?,
            Statement::Loop(body) => self.repeat(body)?,
            Statement::Each { name, values } => self.take_each(name, values),
            Statement::Function { name, body } => {
                let function = self.functions.entry(name).or_default();
                if self.branches + self.subshells == 0 {
                    function.bodies.clear();
                }
                function.offset = self.offset;
                function.bodies.retain(|known| !Rc::ptr_eq(known, body));
                function.bodies.push(body.clone());
                self.budget.owe(function.bodies.len());
            }
            Statement::Test(span) => self.test(span),
            Statement::Arithmetic(span) => {
                self.test(span);
                self.forget_assigned_by(&self.text[span.clone()], span.clone());
            }
            Statement::HereDocument(span) => self.note_uses(span.clone(), ""),
            Statement::Unread { span, why } => {
                self.note_uses(span.clone(), "");
                self.launches.unread(span.clone(), why);
            }
        }
        Ok(())
    }

    pub fn test(&mut self, span: &Span) {
        self.note_uses(span.clone(), "");
        self.tested.extend(names_in(&self.text[span.clone()]).map(|(_, name)| name));
        self.budget.owe(span.len() / 4);
    }

    /// Does something that may not happen. All that it changes is unknown afterwards.
    pub fn perhaps<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> T {
        let (result, changed) = self.branch(action);
        changed.into_iter().for_each(|(id, variable)| self.allow(id, &variable));
        result
    }

    fn branch<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> (T, BTreeMap<Id, Variable>) {
        self.branches += 1;
        self.variables.mark();
        let result = action(self);
        self.branches -= 1;
        (result, self.variables.take_back())
    }

    fn allow(&mut self, id: Id, other: &Variable) {
        let either = self.either(&self.variables.get(id).clone(), other);
        self.variables.set(id, either);
    }

    fn either(&mut self, one: &Variable, other: &Variable) -> Variable {
        let either = one.or(other);
        if let Value::Unknown(guesses) = &either.setting.value {
            self.budget.owe(4 + guesses.len());
        }
        either
    }

    fn choose(&mut self, arms: &[Vec<Statement<'t>>]) -> Result<()> {
        let mut outcomes = BTreeMap::<Id, (usize, Variable)>::new();
        for arm in arms {
            let (result, changed) = self.branch(|shell| shell.run(arm));
            result?;
            for (id, variable) in changed {
                let (count, so_far) = outcomes.remove(&id).unwrap_or((0, variable.clone()));
                outcomes.insert(id, (count + 1, self.either(&so_far, &variable)));
            }
        }
        for (id, (count, variable)) in outcomes {
            match count == arms.len() {
                true => self.variables.set(id, variable),
                false => self.allow(id, &variable),
            }
        }
        Ok(())
    }

    /// Any round but the first starts from what the last one left, so that is made unknown first.
    fn repeat(&mut self, body: &[Statement<'t>]) -> Result<()> {
        if !self.is_rehearsing {
            self.is_rehearsing = true;
            self.perhaps(|shell| shell.run(body))?;
            self.is_rehearsing = false;
        }
        self.perhaps(|shell| shell.run(body))
    }

    fn take_each(&mut self, name: &Span, values: &[Word<'t>]) {
        let mut guesses = Vec::new();
        for word in values {
            self.note_uses(word.span(), "");
            // The same list may well serve other ends than this variable, so it is never rewritten.
            for field in self.arguments(word) {
                let site = Site { span: word.span(), value: None };
                guesses.extend(Setting { site, ..field.setting(word.span()) }.guesses());
            }
        }
        let site = Site { span: name.clone(), value: None };
        self.assign(&self.text[name.clone()], Setting { value: Value::among(guesses), site });
    }

    pub fn is_function(&self, name: &str) -> bool {
        self.functions.contains_key(name)
    }

    /// A function may return at any point, so nothing that it sets is sure after it.
    pub fn call(&mut self, name: &str) -> Result<()> {
        let Some(function) = self.functions.get_mut(name) else { return Ok(()) };
        if function.is_running {
            self.doubt_everything();
            return Ok(());
        }
        function.is_running = true;
        function.was_called |= !self.is_rehearsing;
        for body in function.bodies.clone() {
            self.frames.push(Vec::new());
            let (result, mut changed) = self.branch(|shell| shell.run(&body));
            result?;
            for (id, hidden) in self.frames.pop().into_iter().flatten().rev() {
                changed.insert(id, hidden);
            }
            changed.retain(|&id, variable| self.variables.get(id) != variable);
            changed.into_iter().for_each(|(id, variable)| self.allow(id, &variable));
        }
        self.functions.get_mut(name).into_iter().for_each(|it| it.is_running = false);
        Ok(())
    }

    /// After code that cannot be seen, any variable may have changed.
    pub fn doubt_everything(&mut self) {
        self.budget.owe(self.variables.count());
        for id in self.variables.ids() {
            let variable = self.variables.get(id).clone();
            if !matches!(variable.setting.value, Value::Unknown(_)) {
                let export =
                    if variable.export == Export::No { Export::Maybe } else { variable.export };
                self.allow(id, &Variable { export, ..variable });
            }
        }
    }

    pub fn finish(mut self, lines: &Lines) -> Result<Contents> {
        let ending = self.variables.environment();
        // Whoever sources the script may call these.
        self.has_exited = false;
        let mut names = Vec::from_iter(self.functions.iter().map(|(name, it)| (it.offset, *name)));
        names.sort_unstable();
        for (_, name) in names.into_iter().rev() {
            if self.functions.get(name).is_some_and(|function| !function.was_called) {
                self.call(name)?;
            }
        }
        let mut afterwards = self.variables.environment();
        self.report_unexported(&mut afterwards);
        self.launches.end(ending, afterwards, self.text.len());
        let is_shared = |name: &str| self.uses.is_expanded(name);
        Ok(self.launches.into_contents(self.variables.foreign, lines, &is_shared))
    }
}
