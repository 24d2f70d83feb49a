//! The terminal UI. A key becomes an action (`keys`), `update` applies it to the state (`app`) and
//! returns an effect, `disk` carries that out, and `view` draws the state. Only this file and
//! `terminal` touch the terminal.

mod action;
mod app;
mod cursor;
mod dialog;
mod disk;
mod drafts;
mod editor;
mod effect;
mod field;
mod keys;
mod model;
mod terminal;
#[cfg(test)]
mod tests;
mod update;
mod view;

use std::io;
use std::sync::mpsc::Receiver;

use anyhow::{Context, Result};
use app::App;
use disk::Disk;
use drafts::Drafts;
use effect::{Effect, Ending};
use model::Model;
pub use model::Surroundings;
use terminal::{Input, Screen};

use crate::catalog::Release;
use crate::profile::Profile;
use crate::profile::store::Store;

/// A profile that the user asked to apply to the shell.
pub struct Applied {
    pub name: String,
    pub profile: Profile,
}

enum Exit {
    Asked(Ending),
    Signal(i32),
}

pub fn run(
    store: Store,
    profile: Option<&str>,
    release: Option<Release>,
    surroundings: Surroundings,
) -> Result<Option<Applied>> {
    let mut model = Model::new(surroundings, Default::default(), release);
    if profile.is_some() {
        disk::open(&store, &mut model, profile)?;
    }
    let mut disk = Disk { store, drafts: Drafts::of_user() };
    let mut app = App::new(model, Default::default());
    disk.greet(&mut app);

    let exit = converse(&mut app, &mut disk);
    let document = &app.model.document;
    match exit {
        Ok(Exit::Asked(Ending::Quit | Ending::Apply)) => disk.drafts.forget(),
        _ => disk.drafts.keep(document)?,
    }
    match exit.context("cannot use the terminal")? {
        Exit::Signal(signal) => signal_hook::low_level::emulate_default_handler(signal)?,
        Exit::Asked(Ending::Apply) => {
            let (name, profile) = (document.title().into(), document.profile().clone());
            return Ok(Some(Applied { name, profile }));
        }
        Exit::Asked(_) => {}
    }
    Ok(None)
}

/// The loop: draw, wait, update. The terminal is ours only inside it.
fn converse(app: &mut App, disk: &mut Disk) -> io::Result<Exit> {
    let mut screen = Screen::enter()?;
    let inputs: Receiver<Input> = terminal::listen()?;
    let colour = !anstyle_query::no_color();
    loop {
        let mut targets = Vec::new();
        screen.0.draw(|frame| {
            app.size = frame.area().as_size();
            targets = view::draw(frame, app, colour);
        })?;
        // After the frame, so that a slow disk does not hold it up.
        if let Err(cause) = disk.drafts.keep(&app.model.document) {
            app.model.fail(format!("Unsaved edits will not survive a lost connection: {cause}"));
            continue;
        }
        // Keys that came in a burst are all taken before the next frame.
        let first = inputs.recv().map_err(io::Error::other)?;
        for input in [first].into_iter().chain(inputs.try_iter()) {
            let effect = match input {
                Input::Event(event) => app.handle(event, &targets),
                Input::Resumed => Some(Effect::Redraw),
                Input::Fatal(signal) => return Ok(Exit::Signal(signal)),
            };
            match disk.perform(effect, app) {
                Some(Effect::Clipboard(text)) => screen.copy(&text)?,
                Some(Effect::Suspend) => screen.suspend()?,
                Some(Effect::Redraw) => screen.retake()?,
                Some(Effect::End(ending)) => return Ok(Exit::Asked(ending)),
                Some(Effect::Disk(_)) | None => {}
            }
        }
    }
}
