//! What is known about ROCm: static data that the build makes from `assets/`, and ways to find
//! things in it.

mod labels;
pub mod near_miss;
mod reader;
mod release;
pub mod search;
mod terms;
mod variable;

pub use reader::{IntegerRule, NamesRule, Reader, Rule, WordsRule};
pub use release::{Mark, Position, Release, Span};
pub use terms::*;
pub use variable::{Behaviour, Caution, Component, Condition, GfxTarget, Item, Need, Variable};

mod data {
    use super::*;
    include!(concat!(env!("OUT_DIR"), "/catalog.rs"));
}

/// `VARIABLES` is in the order of every list: the common ones first, then by topic.
pub use data::{CODE_LOADERS, COMPONENTS, GFX_TARGETS, RELEASES, VARIABLES};

/// The release that entries describe, and that exports are spelled for.
pub fn newest_release() -> Release {
    RELEASES[RELEASES.len() - 1]
}

/// The entry for a name as the environment has it: letter case counts, and `X_2` finds `X_<N>`.
pub fn find(name: &str) -> Option<&'static Variable> {
    exact(name).or_else(|| family_member(name).map(|(variable, _)| variable))
}

/// The numbered family that a name belongs to, and its number.
pub fn family_member(name: &str) -> Option<(&'static Variable, u32)> {
    let (stem, digits) = name.rsplit_once('_')?;
    // The libraries build the name with `%d`, so `_01` is never looked for.
    let number = digits.parse::<u32>().ok().filter(|number| number.to_string() == digits)?;
    Some((exact(&format!("{stem}_<N>"))?, number))
}

fn exact(name: &str) -> Option<&'static Variable> {
    let at = |index: u16| &VARIABLES[usize::from(index)];
    let position = data::BY_NAME.binary_search_by(|&index| at(index).name.cmp(name)).ok()?;
    Some(at(data::BY_NAME[position]))
}

pub fn component(name: &str) -> Option<&'static Component> {
    let letters = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
    COMPONENTS.iter().find(|component| letters(component.name) == letters(name))
}

/// Whether a library is known to read this name, although it has no entry.
pub fn is_also_read(name: &str) -> bool {
    data::ALSO_READ.split(' ').any(|known| known == name)
}

/// Whether a name belongs to ROCm, or looks as if it was meant to. Only such names are ever
/// reported, so that a token beside them stays out of every report.
pub fn is_ours(name: &str) -> bool {
    // This program's own variables start as ROCm's do.
    let withheld = || looks_secret(name) || name.contains("ROCM_ENVTUI_");
    find(name).is_some() || !withheld() && (has_our_prefix(name) || near_miss::of(name).is_some())
}

pub fn looks_secret(name: &str) -> bool {
    const WORDS: &str =
        "TOKEN SECRET PASSWORD PASSWD PASS KEY APIKEY CREDENTIAL CREDENTIALS AUTH PAT URL";
    name.split('_').any(|word| WORDS.split(' ').any(|secret| word.eq_ignore_ascii_case(secret)))
}

fn has_our_prefix(name: &str) -> bool {
    COMPONENTS.iter().flat_map(|component| component.prefixes).any(|it| name.starts_with(it))
}

/// Whether every shell can hold a variable of this name.
pub fn is_valid_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_is_found_by_its_name() {
        for variable in &VARIABLES {
            assert_eq!(find(variable.name), Some(variable));
        }
        assert_eq!(find("amd_log_mask"), None);
    }

    #[test]
    fn numbered_names_find_their_family() {
        let (family, node) = family_member("HSA_OVERRIDE_GFX_VERSION_12").unwrap();
        assert_eq!((family.name, node), ("HSA_OVERRIDE_GFX_VERSION_<N>", 12));
        assert_eq!(find("HSA_OVERRIDE_GFX_VERSION_01"), None);
        assert_eq!(find("AMD_LOG_LEVEL_1"), None);
    }

    #[test]
    fn secrets_and_strangers_are_not_ours() {
        for name in ["HF_TOKEN", "HIP_API_TOKEN", "ROCM_REPO_PASSWORD", "GPU_COUNT", "LOG_MASK"] {
            assert!(!is_ours(name), "{name}");
        }
        for name in ["AMD_LOG_MASK", "HSA_SOMETHING_NEW", "ROCM_VISIBLE_DEVICES", "hsa_xnack"] {
            assert!(is_ours(name), "{name}");
        }
    }
}
