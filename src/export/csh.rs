//! csh and tcsh, where a `!` means history even in single quotes. `eval` joins lines, so each
//! ends in `;`.

use super::quoting::escape;
use super::{Format, Lines, Names, Syntax};

pub static FORMAT: Format = Format {
    name: "csh",
    summary: "csh and tcsh",
    file_name: "env.csh",
    telltales: &[".csh$", ".tcsh$"],
    syntax: Syntax::Lines(Lines {
        comment: "#",
        comment_after: false,
        opening: None,
        names: Names::Any,
        set,
        unset: Some(|name| format!("unsetenv {name};")),
    }),
};

fn set(name: &str, text: &str) -> Result<String, &'static str> {
    let escaped = escape(text, |c| match c {
        '\'' | '!' | '\\' => Some(format!("'\\{c}'")),
        '\n' => Some("\\\n".into()),
        _ => None,
    });
    Ok(format!("setenv {name} '{escaped}';"))
}
