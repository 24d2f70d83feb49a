//! The lists under `assets/shell/`.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::sources::names::names_in;

static HOUSEKEEPING: LazyLock<HashSet<&str>> =
    LazyLock::new(|| listed(include_str!("../../../assets/shell/housekeeping.txt")));
static HARMLESS_CODE: LazyLock<HashSet<&str>> =
    LazyLock::new(|| listed(include_str!("../../../assets/shell/harmless-code.txt")));

fn listed(list: &str) -> HashSet<&str> {
    list.lines().filter(|it| !it.starts_with('#')).flat_map(str::split_ascii_whitespace).collect()
}

pub fn is_housekeeping(program: &str) -> bool {
    HOUSEKEEPING.contains(program)
}

/// Whether an argument of `source` or `eval` names code that leaves ROCm's variables alone.
pub fn is_harmless(argument: &str) -> bool {
    names_in(argument).any(|(_, word)| HARMLESS_CODE.contains(word))
}
