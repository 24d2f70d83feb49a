//! Overlays that take the keys until they close. Each describes itself as a [`Sheet`], and
//! `view::sheet` draws them all alike.

pub mod export;
pub mod findings;
pub mod import;
pub mod menus;
pub mod presets;
pub mod profiles;
pub mod prompts;
pub mod questions;
pub mod reader;

use super::action::Action;
use super::effect::Effect;
use super::keys::Context;
use super::model::Model;
use super::view::sheet::Sheet;

pub trait Dialog {
    /// The groups of keys that it takes.
    fn contexts(&self) -> &'static [Context];

    fn update(&mut self, action: &Action, model: &mut Model) -> Step;

    fn sheet(&self, model: &Model, width: usize) -> Sheet<'_>;

    /// Whether an action would do something now, and so earns a place in the footer.
    fn offers(&self, _: &Action, _: &Model) -> bool {
        true
    }

    fn asks_about_unsaved_edits(&self) -> bool {
        false
    }
}

/// What follows an action.
pub enum Step {
    Stay,
    Open(Box<dyn Dialog>),
    /// The dialog stays open, to show the cause if the effect fails.
    Run(Effect),
    /// Closes the dialog, and then takes another step.
    Close(Box<Step>),
}

impl Step {
    pub fn open(dialog: impl Dialog + 'static) -> Self {
        Self::Open(Box::new(dialog))
    }

    pub fn run(effect: impl Into<Effect>) -> Self {
        Self::Run(effect.into())
    }

    pub fn close() -> Self {
        Self::Stay.after_closing()
    }

    pub fn after_closing(self) -> Self {
        Self::Close(Box::new(self))
    }
}
