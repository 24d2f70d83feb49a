//! The file of `docker run --env-file`, where everything after the `=` is the value. A bare name
//! would copy the host's value, so there is no unset.

use super::quoting::docker_line;
use super::{Format, Lines, Names, Syntax};

pub static FORMAT: Format = Format {
    name: "env-file",
    summary: "docker run --env-file",
    file_name: "rocm.env",
    telltales: &[".env$"],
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
    docker_line(format!("{name}={text}"))
}
