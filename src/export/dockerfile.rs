//! `ENV` lines for a Dockerfile that has the default escape character.

use super::quoting::{backslashed, docker_line, escape};
use super::{Format, Lines, Names, Syntax};

pub static FORMAT: Format = Format {
    name: "dockerfile",
    summary: "ENV lines for a Dockerfile",
    file_name: "env.Dockerfile",
    telltales: &["dockerfile", "containerfile"],
    syntax: Syntax::Lines(Lines {
        comment: "#",
        comment_after: false,
        opening: None,
        names: Names::Any,
        set,
        unset: None,
    }),
};

fn set(name: &str, text: &str) -> Result<String, &'static str> {
    if text.contains('\u{feff}') {
        return Err("it holds a byte order mark");
    }
    docker_line(format!("ENV {name}=\"{}\"", escape(text, |c| backslashed(c, "\\\"$"))))
}
