//! A question that is answered with a line of text.

use super::{Dialog, Step, questions};
use crate::profile::{Refused, Setting};
use crate::tui::action::Action;
use crate::tui::editor;
use crate::tui::effect::{Clash, Effect, Job};
use crate::tui::field::Field;
use crate::tui::keys::Context;
use crate::tui::model::Model;
use crate::tui::view::prose::Prose;
use crate::tui::view::sheet::{Body, Sheet};

type Answer = Box<dyn Fn(&str, &mut Model) -> Step>;

struct Prompt {
    title: String,
    text: &'static str,
    field: Field,
    then: Answer,
}

impl Dialog for Prompt {
    fn contexts(&self) -> &'static [Context] {
        &[Context::Dialog]
    }

    fn update(&mut self, action: &Action, model: &mut Model) -> Step {
        self.field.follow(action);
        if *action == Action::Confirm {
            (self.then)(self.field.text().trim(), model)
        } else {
            Step::Stay
        }
    }

    fn sheet(&self, _: &Model, width: usize) -> Sheet<'_> {
        let mut top = Prose::new(width);
        top.text(self.text);
        Sheet { top, field: Some((">", &self.field)), ..Sheet::new(&self.title, Body::None) }
    }
}

pub fn ask(
    title: &str,
    text: &'static str,
    start: &str,
    then: impl Fn(&str, &mut Model) -> Step + 'static,
) -> Step {
    Step::open(Prompt { title: title.into(), text, field: Field::new(start), then: Box::new(then) })
}

/// Asks for a profile's name, for a job that needs one.
pub fn name(title: &str, job: impl Fn(String) -> Job + 'static) -> Step {
    let text = "Profile name: letters, digits, dots, dashes and underscores.";
    ask(title, text, "", move |name, _| Step::run(job(name.into())))
}

/// Saves, and then does what the save was in the way of.
pub fn save(model: &Model, then: Option<Box<Effect>>) -> Step {
    match model.document.name.clone() {
        Some(name) => Step::run(Job::Save { name, clash: Clash::Ask, then }),
        None => save_as(then),
    }
}

pub fn save_as(then: Option<Box<Effect>>) -> Step {
    name("Save as", move |name| Job::Save { name, clash: Clash::Ask, then: then.clone() })
}

pub fn description(model: &Model) -> Step {
    ask("Description", "What is this profile for?", &model.profile().description, |text, model| {
        model.edit("the description", |profile| profile.description = text.into());
        Step::close()
    })
}

pub fn variable(start: &str) -> Step {
    let text = match start {
        "" => "The variable's name. It need not be in the catalogue.",
        _ => "End the name with the node's number; g shows each GPU's node.",
    };
    ask("Add a variable", text, start, |name, model| match Setting::check_name(name) {
        Ok(()) => editor::open(name, model).after_closing(),
        Err(Refused::NearMiss { name, real }) => questions::near_miss(name, real).after_closing(),
        Err(refused) => {
            model.fail(refused);
            Step::Stay
        }
    })
}
