//! Numbers as people type them, with the suffixes of sizes and times.

use crate::text::quoted;

/// Each unit in the smallest of its family. In ROCm a megabyte is always 2^20 bytes.
const SIZES: &[(&str, i128)] =
    &[("bytes", 1), ("KiB", 1 << 10), ("MiB", 1 << 20), ("GiB", 1 << 30), ("TiB", 1 << 40)];
const TIMES: &[(&str, i128)] = &[("us", 1), ("ms", 1000), ("s", 1_000_000), ("min", 60_000_000)];

fn family(unit: &str) -> Option<(&'static [(&'static str, i128)], i128)> {
    let scale_in = |family: &'static [(&str, i128)]| {
        family.iter().find(|(name, _)| *name == unit).map(|&(_, scale)| (family, scale))
    };
    scale_in(SIZES).or_else(|| scale_in(TIMES))
}

/// An example of a suffix, if this unit takes any.
pub fn example(unit: &str) -> Option<&'static str> {
    family(unit).map(|(family, _)| if family == SIZES { "64MiB" } else { "2s" })
}

/// A whole number in decimal, `0x` hex or `0b` binary.
pub fn integer(typed: &str) -> Result<i128, String> {
    let lower = typed.to_ascii_lowercase();
    let unsigned = lower.strip_prefix(['+', '-']).unwrap_or(&lower);
    let (base, digits) = match unsigned.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, unsigned),
    };
    if digits.is_empty() || !digits.chars().all(|c| c.is_digit(base)) {
        return Err(format!("{} is not a number", quoted(typed)));
    }
    let magnitude =
        u64::from_str_radix(digits, base).map_err(|_| format!("{} is too large", quoted(typed)))?;
    if base == 10 && digits.starts_with('0') && magnitude > 7 {
        return Err(format!("{} is ambiguous: a leading 0 can mean octal", quoted(typed)));
    }
    Ok(if lower.starts_with('-') { -i128::from(magnitude) } else { magnitude.into() })
}

/// A number with a suffix, such as `1.5GiB`, in the given unit. Nothing, if it has no such suffix.
pub fn with_suffix(typed: &str, unit: &str) -> Option<Result<i128, String>> {
    let (amount, suffix) = typed.split_at(typed.find(|c: char| !c.is_ascii_digit() && c != '.')?);
    let suffix = suffix.trim_start().to_ascii_lowercase();
    let (scale, own_scale) = match family(unit) {
        Some((family, own)) => (family.iter().find(|(name, _)| names(name, &suffix))?.1, own),
        None => (suffix == unit.to_ascii_lowercase()).then_some((1, 1))?,
    };
    let (whole, fraction) = amount.split_once('.').unwrap_or((amount, ""));
    let digits: u64 = format!("{whole}{fraction}").parse().ok()?;
    let divisor = 10_i128.checked_pow(fraction.len().try_into().ok()?)?.checked_mul(own_scale)?;
    let total = i128::from(digits) * scale;
    Some(match total % divisor {
        0 => Ok(total / divisor),
        _ => Err(format!("{} is not a whole number of {unit}", quoted(typed))),
    })
}

/// `MiB` is also written `MB`, `Mi` and `M`.
fn names(unit: &str, suffix: &str) -> bool {
    let unit = unit.to_ascii_lowercase();
    match unit.strip_suffix("ib") {
        Some(letter) => {
            suffix.strip_prefix(letter).is_some_and(|it| ["", "b", "i", "ib"].contains(&it))
        }
        None => unit == suffix || (unit == "bytes" && suffix == "b"),
    }
}

/// A number in the largest unit that holds it exactly.
pub fn humane(number: i128, unit: &str) -> String {
    let larger = family(unit).filter(|_| number > 0).and_then(|(family, own)| {
        let total = number * own;
        let (name, scale) = family.iter().rfind(|(_, scale)| total % scale == 0)?;
        Some(counted(total / scale, name))
    });
    larger.unwrap_or_else(|| match unit {
        "%" => format!("{number}%"),
        _ if number < 0 => number.to_string(),
        _ => counted(number, unit),
    })
}

/// A unit is a symbol, such as `ms`, or a noun in the plural.
fn counted(number: i128, unit: &str) -> String {
    match (number, unit.strip_suffix("ies"), unit.strip_suffix('s')) {
        (1, Some(stem), _) => format!("1 {stem}y"),
        (1, _, Some(stem)) if stem.ends_with("che") => format!("1 {}", stem.trim_end_matches('e')),
        (1, _, Some(stem)) if stem.len() > 2 => format!("1 {stem}"),
        _ => format!("{number} {unit}"),
    }
}
