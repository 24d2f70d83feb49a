//! Tells a mistyped name from an unknown one. The libraries read hundreds of names that we do not
//! list, and scripts have names of their own, so a false alarm is the thing to avoid here.

use strsim::osa_distance;

use super::{VARIABLES, Variable, find, has_our_prefix, is_also_read};

/// No real name is longer, and the cost of an edit distance grows with the length.
const LONGEST_NAME: usize = 80;

/// The variable that an uncatalogued name was almost surely meant to be.
pub fn of(name: &str) -> Option<&'static Variable> {
    if name.len() > LONGEST_NAME || find(name).is_some() {
        return None;
    }
    let upper = name.to_ascii_uppercase();
    let suspect = match find(&upper) {
        // `rocm_path` is far more often a script's own variable than a slip.
        Some(real) => Some(real).filter(|real| real.phase == super::Phase::Run),
        None => VARIABLES
            .iter()
            .find(|real| real.misnomers.contains(&upper.as_str()))
            .or_else(|| closest(&upper, |real| is_slip(&upper, real))),
    };
    suspect.filter(|_| !is_also_read(name))
}

/// The best guess at a name that the user asked for and that does not exist.
pub fn nearest(name: &str) -> Option<&'static Variable> {
    let upper = name.to_ascii_uppercase().replace(['-', ' '], "_");
    if upper.len() > LONGEST_NAME {
        return None;
    }
    let close = |real: &str| osa_distance(&upper, real) <= upper.len() / 3;
    find(&upper).or_else(|| of(&upper)).or_else(|| closest(&upper, close))
}

fn closest(name: &str, accept: impl Fn(&str) -> bool) -> Option<&'static Variable> {
    let candidates = VARIABLES.iter().filter(|real| !real.is_family() && accept(real.name));
    candidates.min_by_key(|real| osa_distance(name, real.name))
}

/// Whether `name` is `real` with a slip of the fingers, rather than a sibling of it.
fn is_slip(name: &str, real: &str) -> bool {
    // Cheap tests come first: this runs for every name in a file against every entry.
    if name.len().abs_diff(real.len()) > 2 {
        return false;
    }
    let (left, right) = (name.as_bytes(), real.as_bytes());
    if left.first() != right.first() && left.last() != right.last() {
        return false;
    }
    let letter = |byte: &u8| *byte != b'_';
    if name.bytes().filter(letter).eq(real.bytes().filter(letter)) {
        return true;
    }
    if name.split('_').count() != real.split('_').count() {
        return false;
    }
    let words = name.split('_').zip(real.split('_'));
    let mut differing = words.enumerate().filter(|(_, (typed, meant))| typed != meant);
    match (differing.next(), differing.next()) {
        (Some((0, (typed, meant))), None) => is_slipped_prefix(typed, meant) && real.len() > 8,
        (Some((_, (typed, meant))), None) => {
            is_slipped_word(typed, meant) && (has_our_prefix(real) || real.split('_').count() > 2)
        }
        _ => is_reordering(name, real),
    }
}

/// `HAS_` for `HSA_`. Any other change to the first word may be someone else's namespace.
fn is_slipped_prefix(typed: &str, meant: &str) -> bool {
    let swapped = typed.len() == meant.len() && sorted(typed.bytes()) == sorted(meant.bytes());
    (swapped || meant.len() > 5) && osa_distance(typed, meant) == 1
}

fn is_slipped_word(typed: &str, meant: &str) -> bool {
    let digits = |word: &str| Vec::from_iter(word.bytes().filter(u8::is_ascii_digit));
    let distance = osa_distance(typed, meant);
    // Short words and numbers tell siblings apart: `_TC` and `_SL`, `_FP16` and `_FP32`.
    let swapped = sorted(typed.bytes()) == sorted(meant.bytes());
    let long_enough = meant.len() >= 4 || (meant.len() == 3 && (swapped || typed.len() != 3));
    digits(typed) == digits(meant)
        && (distance == 1 && long_enough || distance == 2 && meant.len() >= 8)
}

/// `HSA_GFX_OVERRIDE_VERSION` for `HSA_OVERRIDE_GFX_VERSION`.
fn is_reordering(name: &str, real: &str) -> bool {
    name.split('_').next() == real.split('_').next()
        && sorted(name.split('_')) == sorted(real.split('_'))
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_find_the_real_name() {
        for (typed, real) in [
            ("AMD_LOG_LEVLE", "AMD_LOG_LEVEL"),
            ("AMD_LOGLEVEL", "AMD_LOG_LEVEL"),
            ("AMD_LOG_MAKS", "AMD_LOG_MASK"),
            ("amd_log_mask", "AMD_LOG_MASK"),
            ("AMD_SERIALISE_KERNEL", "AMD_SERIALIZE_KERNEL"),
            ("HIP_VISIBLE_DEVICE", "HIP_VISIBLE_DEVICES"),
            ("HIP_VISABLE_DEVICES", "HIP_VISIBLE_DEVICES"),
            ("ROCM_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"),
            ("HAS_OVERRIDE_GFX_VERSION", "HSA_OVERRIDE_GFX_VERSION"),
            ("HSA_OVERIDE_GFX_VERSION", "HSA_OVERRIDE_GFX_VERSION"),
            ("HSA_GFX_OVERRIDE_VERSION", "HSA_OVERRIDE_GFX_VERSION"),
            ("HSA_XNAKC", "HSA_XNACK"),
            ("GPU_MAX_HW_QUEUE", "GPU_MAX_HW_QUEUES"),
            ("RCCL_DEBUG", "NCCL_DEBUG"),
        ] {
            assert_eq!(of(typed).map(|it| it.name), Some(real), "{typed}");
        }
    }

    #[test]
    fn other_names_are_left_alone() {
        for name in [
            "CHIP_VISIBLE_DEVICES",
            "NVIDIA_VISIBLE_DEVICES",
            "CUDA_LAUNCH_BLOCKING",
            "APP_LOG_LEVEL",
            "CMD_LOG_LEVEL",
            "AMD_VULKAN_ICD",
            "GPU_COUNT",
            "PIP_PATH",
            "ZIP_DIR",
            "TENSILE_DB3",
            "HSA_OVERRIDE_GFX_VERSION_2",
            "MIOPEN_DEBUG_CONV_DIRECT_ASM_1X1U",
            "rocm_path",
            "",
        ] {
            assert_eq!(of(name), None, "{name}");
        }
    }

    #[test]
    fn a_question_gets_a_looser_guess() {
        assert_eq!(nearest("amd-log-msk").map(|it| it.name), Some("AMD_LOG_MASK"));
        assert_eq!(nearest("zzzz"), None);
    }
}
