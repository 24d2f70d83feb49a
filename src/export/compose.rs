//! The `environment:` block of a compose service. Unquoted, YAML would turn `11.0` into `11`.

use super::quoting::yaml;
use super::{Format, Lines, Names, Syntax};

pub static FORMAT: Format = Format {
    name: "compose",
    summary: "a compose environment: block",
    file_name: "compose-env.yaml",
    telltales: &["compose"],
    syntax: Syntax::Lines(Lines {
        comment: "#",
        comment_after: true,
        opening: Some(("environment:", "environment: {}")),
        names: Names::Any,
        set,
        unset: None,
    }),
};

fn set(name: &str, text: &str) -> Result<String, &'static str> {
    Ok(format!("  {}: {}", yaml(name), yaml(text)))
}
