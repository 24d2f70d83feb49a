//! One line of text that is being typed.

use std::path::PathBuf;

use tui_input::Input;

use super::action::Action;

/// In bytes. A longer paste is a slip, and is refused before anything has to parse it.
pub const LONGEST_PASTE: usize = 4096;

#[derive(Clone, Debug, Default)]
pub struct Field(Input);

impl Field {
    pub fn new(text: impl Into<String>) -> Self {
        Self(Input::new(text.into()))
    }

    pub fn text(&self) -> &str {
        self.0.value()
    }

    /// The text before the cursor, and from it on.
    pub fn halves(&self) -> (&str, &str) {
        let text = self.text();
        text.split_at(text.char_indices().nth(self.0.cursor()).map_or(text.len(), |(at, _)| at))
    }

    /// Follows typing and pasting, and says whether the text changed.
    pub fn follow(&mut self, action: &Action) -> bool {
        match action {
            Action::Type(request) => self.0.handle(*request).is_some_and(|changed| changed.value),
            Action::Paste(pasted) => {
                let (before, after) = self.halves();
                let cursor = self.0.cursor() + pasted.chars().count();
                self.0 = Input::new([before, pasted, after].concat()).with_cursor(cursor);
                true
            }
            _ => false,
        }
    }
}

/// The file that typed text names, if it is not blank. No shell has expanded its `~`.
pub fn path_of(text: &str) -> Option<PathBuf> {
    Some(text.trim()).filter(|it| !it.is_empty()).map(|it| shellexpand::tilde(it).as_ref().into())
}
