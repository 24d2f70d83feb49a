//! Escapes that more than one format needs.

/// Text with some characters replaced.
pub fn escape(text: &str, replacement: impl Fn(char) -> Option<String>) -> String {
    text.chars().map(|c| replacement(c).unwrap_or_else(|| c.into())).collect()
}

/// The character with a backslash before it, if it is one of `special`.
pub fn backslashed(c: char, special: &str) -> Option<String> {
    special.contains(c).then(|| format!("\\{c}"))
}

/// One word for a POSIX shell. Single quotes carry everything but themselves.
pub fn sh(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// One word for fish, on one line.
pub fn fish(text: &str) -> String {
    format!("'{}'", escape(text, |c| backslashed(c, "\\'")).replace('\n', r"'\n'"))
}

/// A double-quoted YAML string. Compose and Kubernetes both expand `$`, and both read `$$` as one.
pub fn yaml(text: &str) -> String {
    let escaped = escape(text, |c| match c {
        '$' => Some("$$".into()),
        _ if breaks_a_line(c) || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}') => {
            Some(format!("\\u{:04x}", u32::from(c)))
        }
        _ => backslashed(c, "\\\""),
    });
    format!("\"{escaped}\"")
}

fn breaks_a_line(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')
}

/// Docker reads its files a line at a time, into a buffer of 64 KiB.
pub fn docker_line(line: String) -> Result<String, &'static str> {
    match line {
        _ if line.contains(['\n', '\r']) => Err("it holds a line break"),
        _ if line.len() >= 65_535 => Err("Docker reads no line of 64 KiB or more"),
        _ => Ok(line),
    }
}

/// Free text as lines that no format can take for anything but a comment. A lone CR ends a comment
/// in PowerShell, Lua and systemd, U+2028 does in YAML, and a final backslash joins lines.
pub fn comment_lines(text: &str) -> impl Iterator<Item = String> {
    let unsafe_in_a_comment =
        |c: char| c.is_control() || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}');
    text.split(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'])
        .map(move |line| {
            line.replace(unsafe_in_a_comment, " ").trim_end_matches([' ', '\\']).to_owned()
        })
        .filter(|line| !line.is_empty())
}
