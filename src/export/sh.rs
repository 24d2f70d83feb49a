//! POSIX shells.

use super::names::{BASH, ZSH};
use super::{Format, Lines, Names, Syntax, quoting};

pub static FORMAT: Format = Format {
    name: "sh",
    summary: "sh, bash and zsh",
    file_name: "env.sh",
    telltales: &[".sh$", ".bash$", ".zsh$", ".sbatch$", ".envrc$"],
    syntax: Syntax::Lines(Lines {
        comment: "#",
        comment_after: true,
        opening: None,
        names: Names::Except(&[BASH, ZSH]),
        set,
        unset: Some(|name| format!("unset -v {name}")),
    }),
};

fn set(name: &str, text: &str) -> Result<String, &'static str> {
    Ok(format!("export {name}={}", quoting::sh(text)))
}
