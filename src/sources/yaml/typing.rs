//! What Go's YAML library, which compose and Kubernetes use, takes an unquoted scalar for.

#[derive(Debug, PartialEq, Eq)]
pub enum Typed {
    Text,
    Null,
    Date,
    /// A number or a boolean, as Go prints it.
    Printed(String),
}

pub fn resolve(text: &str) -> Typed {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Typed::Null,
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => {
            Typed::Printed(text.to_lowercase())
        }
        _ if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => Typed::Text,
        _ if is_date(text) => Typed::Date,
        _ => {
            let plain = text.replace('_', "");
            integer(&plain).or_else(|| float(&plain)).map_or(Typed::Text, Typed::Printed)
        }
    }
}

/// The further booleans of YAML 1.1, which Kubernetes reads and compose does not.
pub fn is_old_boolean(text: &str) -> bool {
    "y Y yes Yes YES n N no No NO on On ON off Off OFF".split(' ').any(|word| word == text)
}

fn is_date(text: &str) -> bool {
    let day = text.split(['T', 't', ' ']).next().unwrap_or(text);
    let digits =
        |part: &str| if part.bytes().all(|it| it.is_ascii_digit()) { part.len() } else { 0 };
    matches!(Vec::from_iter(day.splitn(4, '-').map(digits))[..], [4, 1..=2, 1..=2])
}

fn integer(text: &str) -> Option<String> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text).to_ascii_lowercase();
    let (base, digits) = match unsigned.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (if unsigned.starts_with('0') { 8 } else { 10 }, unsigned.as_str()),
    };
    let number = u64::from_str_radix(digits, base).ok().filter(|_| !digits.starts_with('+'))?;
    // Only this one spelling of a negative zero is taken for a float.
    let negative = text.starts_with('-') && number != 0 || text == "-0";
    Some(format!("{}{number}", if negative { "-" } else { "" }))
}

fn float(text: &str) -> Option<String> {
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite())?;
    let scientific = format!("{number:e}");
    let (digits, exponent) = scientific.split_once('e')?;
    Some(match exponent.parse::<i32>().ok()? {
        -4..=5 => number.to_string(),
        exponent => format!("{digits}e{exponent:+03}"),
    })
}
