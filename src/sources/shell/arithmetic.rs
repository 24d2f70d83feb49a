//! The value of a constant `$(( ))`, in bash's wrapping 64-bit integers.

use super::limits::DEEPEST;
use crate::sources::names::{leading_name, leading_token};

type Operation = fn(i64, i64) -> Option<i64>;

/// With their precedence. Each comes before any other that it starts with.
const OPERATORS: [(&str, u8, Operation); 19] = [
    ("||", 1, |a, b| Some((a != 0 || b != 0).into())),
    ("&&", 2, |a, b| Some((a != 0 && b != 0).into())),
    ("|", 3, |a, b| Some(a | b)),
    ("^", 4, |a, b| Some(a ^ b)),
    ("&", 5, |a, b| Some(a & b)),
    ("==", 6, |a, b| Some((a == b).into())),
    ("!=", 6, |a, b| Some((a != b).into())),
    ("<<", 8, |a, b| a.checked_shl(b.try_into().ok()?)),
    (">>", 8, |a, b| a.checked_shr(b.try_into().ok()?)),
    ("<=", 7, |a, b| Some((a <= b).into())),
    (">=", 7, |a, b| Some((a >= b).into())),
    ("<", 7, |a, b| Some((a < b).into())),
    (">", 7, |a, b| Some((a > b).into())),
    ("+", 9, |a, b| Some(a.wrapping_add(b))),
    ("-", 9, |a, b| Some(a.wrapping_sub(b))),
    ("**", 11, |a, b| Some(a.wrapping_pow(b.try_into().ok()?))),
    ("*", 10, |a, b| Some(a.wrapping_mul(b))),
    ("/", 10, i64::checked_div),
    ("%", 10, i64::checked_rem),
];

/// Nothing if the expression is faulty, assigns, or names a variable that `number_in` does not know.
pub fn evaluate(expression: &str, number_in: &dyn Fn(&str) -> Option<i64>) -> Option<i64> {
    let mut reader = Reader { rest: expression, number_in };
    let value = reader.expression(0, 0).filter(|_| !assigns(expression))?;
    reader.rest.trim_ascii().is_empty().then_some(value)
}

/// Whether an expression may change a variable.
pub fn assigns(expression: &str) -> bool {
    let is_assignment = |(at, _)| {
        let (before, after): (&str, &str) = (&expression[..at], &expression[at + 1..]);
        let shifts = before.ends_with("<<") || before.ends_with(">>");
        shifts || !(before.ends_with(['=', '!', '<', '>']) || after.starts_with('='))
    };
    expression.contains("++")
        || expression.contains("--")
        || expression.match_indices('=').any(is_assignment)
}

/// `12`, `0xc`, `014` or `2#1100`.
pub fn number(text: &str) -> Option<i64> {
    let (base, digits) = match (text.split_once('#'), text.as_bytes()) {
        (Some((base, digits)), _) => {
            (base.parse().ok().filter(|it| (2..=36).contains(it))?, digits)
        }
        (None, [b'0', b'x' | b'X', ..]) => (16, &text[2..]),
        (None, [b'0', ..]) => (8, text),
        (None, _) => (10, text),
    };
    u64::from_str_radix(digits, base).ok().map(u64::cast_signed)
}

struct Reader<'a> {
    rest: &'a str,
    number_in: &'a dyn Fn(&str) -> Option<i64>,
}

impl Reader<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_ascii_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expression(&mut self, loosest: u8, depth: usize) -> Option<i64> {
        let mut value = self.operand(depth)?;
        loop {
            let rest = self.rest.trim_ascii_start();
            let next = OPERATORS.iter().find(|(symbol, ..)| rest.starts_with(symbol));
            let Some(&(symbol, precedence, apply)) = next.filter(|it| it.1 >= loosest) else {
                break;
            };
            self.eat(symbol);
            let right = self.expression(precedence + u8::from(symbol != "**"), depth + 1)?;
            value = apply(value, right)?;
        }
        if loosest == 0 && self.eat("?") {
            let yes = self.expression(0, depth + 1).filter(|_| self.eat(":"))?;
            let no = self.expression(0, depth + 1)?;
            value = if value == 0 { no } else { yes };
        }
        Some(value)
    }

    fn operand(&mut self, depth: usize) -> Option<i64> {
        let rest = self.rest.trim_ascii_start();
        let (first, after) = rest.split_at_checked(1).filter(|_| depth < DEEPEST)?;
        self.rest = after;
        match first {
            "(" => self.expression(0, depth + 1).filter(|_| self.eat(")")),
            "+" => self.operand(depth + 1),
            "-" => self.operand(depth + 1).map(i64::wrapping_neg),
            "~" => self.operand(depth + 1).map(|value| !value),
            "!" => self.operand(depth + 1).map(|value| (value == 0).into()),
            _ => {
                let mut length = leading_token(rest).len();
                if let Some(digits) = rest[length..].strip_prefix('#') {
                    length += 1 + leading_token(digits).len();
                }
                let token;
                (token, self.rest) = rest.split_at(length);
                if leading_name(token).is_some() { (self.number_in)(token) } else { number(token) }
            }
        }
    }
}
