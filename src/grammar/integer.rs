//! Numbers as C's `strtol` family scans them, on a 64-bit Linux.

use super::is_c_space;

#[derive(Debug, PartialEq, Eq)]
pub struct Scan<'a> {
    /// What the function returns: a `long`, or for `strtoul` an `unsigned long`.
    pub value: i128,
    pub has_digits: bool,
    pub overflowed: bool,
    pub rest: &'a str,
}

/// `strtol`. Base 0 takes `0x` for hex and a leading `0` for octal.
pub fn strtol(text: &str, base: u32) -> Scan<'_> {
    let scan = digits(text, base);
    let value = scan.value.clamp(i64::MIN.into(), i64::MAX.into());
    Scan { value, overflowed: value != scan.value, ..scan }
}

/// `strtoul`, which takes a minus sign too, and wraps round.
pub fn strtoul(text: &str, base: u32) -> Scan<'_> {
    let scan = digits(text, base);
    let overflowed = scan.value.abs() > u64::MAX.into();
    let value = if overflowed { u64::MAX } else { scan.value as u64 };
    Scan { value: value.into(), overflowed, ..scan }
}

fn digits(text: &str, base: u32) -> Scan<'_> {
    /// Beyond every C type, and small enough that one more digit cannot overflow.
    const CEILING: i128 = 1 << 100;

    let signed = text.trim_start_matches(is_c_space);
    let unsigned = signed.strip_prefix(['+', '-']).unwrap_or(signed);
    let after_0x = unsigned.strip_prefix("0x").or_else(|| unsigned.strip_prefix("0X"));
    let (base, body) = match (base, after_0x) {
        (0 | 16, Some(hex)) if hex.starts_with(|c: char| c.is_ascii_hexdigit()) => (16, hex),
        (0, _) => (if unsigned.starts_with('0') { 8 } else { 10 }, unsigned),
        _ => (base, unsigned),
    };
    let (mut magnitude, mut length) = (0, 0);
    for digit in body.chars().map_while(|c| c.to_digit(base)) {
        magnitude = CEILING.min(magnitude * i128::from(base) + i128::from(digit));
        length += 1;
    }
    Scan {
        value: if signed.starts_with('-') { -magnitude } else { magnitude },
        has_digits: length > 0,
        overflowed: false,
        rest: if length > 0 { &body[length..] } else { text },
    }
}
