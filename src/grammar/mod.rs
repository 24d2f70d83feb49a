//! The small languages of ROCm: each as its library parses it, and as people mean it.

pub mod cu_mask;
pub mod devices;
pub mod gfx;
pub mod integer;

/// C's `isspace`, which counts the vertical tab where Rust's does not.
fn is_c_space(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r')
}

/// Text as CLR's flag table holds it: empty becomes one space, and one pair of double quotes goes.
pub fn clr_text(text: &str) -> &str {
    if text.is_empty() {
        return " ";
    }
    let inner = text.trim_matches(' ').strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.unwrap_or(text)
}
