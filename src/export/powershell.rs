//! PowerShell. Values are written in ASCII: curly quotes would close a string, and Windows
//! PowerShell reads a file with no BOM in the local code page.

use super::quoting::escape;
use super::{Format, Lines, Names, Syntax};

pub static FORMAT: Format = Format {
    name: "powershell",
    summary: "PowerShell",
    file_name: "env.ps1",
    telltales: &[".ps1$"],
    syntax: Syntax::Lines(Lines {
        comment: "#",
        comment_after: true,
        opening: None,
        names: Names::IgnoringCase,
        set,
        unset: Some(|name| format!("$env:{name} = $null")),
    }),
};

fn set(name: &str, text: &str) -> Result<String, &'static str> {
    let printable = |c: char| matches!(c, ' '..='~');
    if text.is_empty() {
        return Err("before PowerShell 7.5, an empty value removes the variable");
    }
    if text.chars().all(printable) {
        return Ok(format!("$env:{name} = '{}'", text.replace('\'', "''")));
    }
    let by_code = |unit: &mut u16| format!("$([char]{unit:#06x})");
    let escaped = escape(text, |c| match c {
        '`' | '"' | '$' => Some(format!("`{c}")),
        _ if printable(c) => None,
        _ => Some(c.encode_utf16(&mut [0; 2]).iter_mut().map(by_code).collect()),
    });
    Ok(format!("$env:{name} = \"{escaped}\""))
}
