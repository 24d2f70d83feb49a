//! A script may give a variable a word such as `auto`, or no text, and look for that before it starts
//! anything. No condition is decided here, so such text must not be judged as a value.

use super::flow::Shell;
use super::setting::{Environment, Value};

impl Shell<'_> {
    /// What a program that started now would be given, short of such text.
    pub fn environment(&self) -> Environment {
        let mut environment = self.variables.environment();
        for (_, setting) in environment.iter_mut().filter(|it| self.tested.contains(&**it.0)) {
            let is_placeholder = |text: &str| text.is_empty() || self.tested.contains(text);
            let is_in_doubt = self.branches > 0 || matches!(setting.value, Value::Unknown(_));
            let mut guesses = setting.guesses();
            if is_in_doubt && guesses.extract_if(.., |it| is_placeholder(&it.text)).count() > 0 {
                setting.value = Value::among(guesses);
            }
        }
        environment
    }
}
