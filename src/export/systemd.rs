//! A drop-in for a systemd service. A lone `%` would be expanded, or drop the line in silence.

use super::quoting::{backslashed, escape};
use super::{Format, Lines, Names, Syntax};

pub static FORMAT: Format = Format {
    name: "systemd",
    summary: "a systemd drop-in",
    file_name: "rocm.conf",
    telltales: &[".conf$", ".service$"],
    syntax: Syntax::Lines(Lines {
        comment: "#",
        comment_after: false,
        opening: Some(("[Service]", "[Service]")),
        names: Names::Any,
        set,
        unset: Some(|name| format!("UnsetEnvironment={name}")),
    }),
};

fn set(name: &str, text: &str) -> Result<String, &'static str> {
    let non_character =
        |c: char| matches!(c, '\u{fdd0}'..='\u{fdef}') || u32::from(c) & 0xfffe == 0xfffe;
    if text.contains(non_character) {
        return Err("systemd drops a line that holds a Unicode non-character");
    }
    let escaped = escape(text, |c| match c {
        '%' => Some("%%".into()),
        _ if c.is_ascii_control() => Some(format!("\\x{:02x}", u32::from(c))),
        _ => backslashed(c, "\\\""),
    });
    Ok(format!("Environment=\"{name}={escaped}\""))
}
