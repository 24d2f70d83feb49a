//! A Lua modulefile. Lmod quotes each value again for the user's shell and gets it wrong, so
//! escaping is not enough: a line break would run the rest of the value as a command.

use super::names::{BASH, FISH, LMOD, ZSH};
use super::quoting::{backslashed, escape};
use super::{Format, Lines, Names, Syntax};

pub static FORMAT: Format = Format {
    name: "lmod",
    summary: "a modulefile for Lmod",
    file_name: "rocm-env.lua",
    telltales: &[".lua$"],
    syntax: Syntax::Lines(Lines {
        comment: "--",
        comment_after: true,
        opening: None,
        names: Names::Except(&[BASH, FISH, LMOD, ZSH]),
        set,
        unset: Some(|name| format!("unsetenv(\"{name}\")")),
    }),
};

fn set(name: &str, text: &str) -> Result<String, &'static str> {
    match text {
        _ if text.contains(|c| !matches!(c, ' '..='~')) => {
            Err("module tools mangle, or run, what is not printable ASCII")
        }
        _ if text.contains(['!', '{', '[']) => Err("module tools mangle `!`, `{` and `[` for tcsh"),
        _ if text.split(':').any(|part| part.starts_with(['~', '='])) => {
            Err("the shell would expand a `~` or `=` at the start or after a colon")
        }
        _ if text.ends_with(' ') => Err("module tools trim a trailing space"),
        "--set-if-undef" => Err("module tools take it for an option"),
        _ => Ok(format!("setenv(\"{name}\", \"{}\")", escape(text, |c| backslashed(c, "\\\"")))),
    }
}
