//! The fish shell. Erasing only a global spares the user's universal variable of that name.
//! `eval (…)` joins lines, so each ends in `;` and no value holds a bare line break.

use super::names::FISH;
use super::{Format, Lines, Names, Syntax, quoting};

pub static FORMAT: Format = Format {
    name: "fish",
    summary: "the fish shell",
    file_name: "env.fish",
    telltales: &[".fish$"],
    syntax: Syntax::Lines(Lines {
        comment: "#",
        comment_after: true,
        opening: None,
        names: Names::Except(&[FISH]),
        set,
        unset: Some(|name| format!("set -e -g {name}; or true;")),
    }),
};

fn set(name: &str, text: &str) -> Result<String, &'static str> {
    if matches!(name, "PATH" | "CDPATH") && text.split(':').any(str::is_empty) {
        return Err("fish turns an empty element into `.`");
    }
    Ok(format!("set -gx {name} {};", quoting::fish(text)))
}
