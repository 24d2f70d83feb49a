//! Text to read and scroll: the keys, or the GPUs.

use super::{Dialog, Step};
use crate::tui::action::Action;
use crate::tui::cursor::Scroll;
use crate::tui::keys::{Context, KEYS};
use crate::tui::model::Model;
use crate::tui::view::prose::Prose;
use crate::tui::view::sheet::{Body, Sheet};
use crate::tui::view::{gpus, theme};

type Write = Box<dyn Fn(&mut Prose, &Model)>;

pub struct Reader {
    title: &'static str,
    write: Write,
    scroll: Scroll,
}

impl Reader {
    pub fn new(title: &'static str, write: impl Fn(&mut Prose, &Model) + 'static) -> Self {
        Self { title, write: Box::new(write), scroll: Scroll::default() }
    }
}

impl Dialog for Reader {
    fn contexts(&self) -> &'static [Context] {
        &[Context::Reader, Context::Letters]
    }

    fn update(&mut self, action: &Action, _: &mut Model) -> Step {
        match action {
            Action::Move(to) => self.scroll.go(*to),
            Action::Confirm => return Step::close(),
            _ => {}
        }
        Step::Stay
    }

    fn sheet(&self, model: &Model, width: usize) -> Sheet<'_> {
        let mut text = Prose::new(width);
        (self.write)(&mut text, model);
        Sheet::new(self.title, Body::Text(text, &self.scroll))
    }
}

pub fn help() -> Reader {
    Reader::new("Help", |prose, _| {
        let (set, unset) = (theme::SET, theme::UNSET);
        prose.text(&format!(
            "{set} set by the profile   {unset} unset by it   no mark: inherited, default shown"
        ));
        prose.text("!! error   ! warning   i note   dimmed: has no effect in this release");
        for group in KEYS {
            prose.heading(group.title);
            for binding in group.bindings {
                prose.hanging(theme::key(format!("{:<14}", binding.keys.join(" "))), binding.help);
            }
        }
    })
}

pub fn gpus() -> Reader {
    Reader::new("GPUs", gpus::report)
}
