//! Values, and the three ways between a value and text:
//!
//! - [`read`]: what a library makes of the text in its environment.
//! - [`parse`]: what a person means by the text that they type.
//! - [`spell`]: the text that makes the library take a value.
//!
//! The product's promise is that `read(spell(value))` is `value`.

mod describe;
mod parse;
mod read;
mod units;

pub use describe::{accepted, accepted_literally, describe, describe_default};
pub use parse::{Misfit, parse, parse_item, parse_mistyped};
pub use read::{Reading, default, read, reads_as};

use crate::catalog::{Item, Rule, Variable};
use crate::grammar::devices::{self, Device};
use crate::grammar::gfx::Gfx;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Switch(bool),
    /// Wide enough for both `long` and `unsigned long`. Also a number that is none of the choices.
    Number(i128),
    Choice(&'static Item),
    Mask(u64),
    /// In the catalogue's order, each once.
    Words {
        except: bool,
        words: Vec<&'static Item>,
    },
    Devices(Vec<Device>),
    Gfx(Gfx),
    /// Text, a path or a CU mask, exactly as it is exported.
    Text(String),
}

impl Value {
    /// Whether it names this bit, choice or word.
    pub fn includes(&self, item: &Item) -> bool {
        match self {
            Self::Mask(bits) => bits & item.bit() != 0,
            Self::Choice(chosen) => *chosen == item,
            Self::Words { words, .. } => words.contains(&item),
            _ => false,
        }
    }
}

/// The text that makes the library take this value. Nothing, if only unsetting the variable does.
///
/// Numbers are decimal, the one form that every reader takes.
pub fn spell(variable: &Variable, value: &Value) -> Option<String> {
    let word = |item: &Item| item.word.unwrap_or(item.name);
    Some(match (value, &variable.newest.reader.rule) {
        (Value::Switch(false), Rule::Presence) => return None,
        (Value::Switch(on), Rule::Words(rule)) => if *on { rule.on[0] } else { rule.off[0] }.into(),
        (Value::Switch(on), _) => u8::from(*on).to_string(),
        (Value::Number(number), _) => number.to_string(),
        (Value::Choice(Item { number: Some(number), .. }), Rule::Integer(_)) => number.to_string(),
        (Value::Choice(item), _) => word(item).into(),
        (Value::Mask(bits), _) => bits.to_string(),
        (Value::Words { except, words }, _) => {
            let list = Vec::from_iter(words.iter().map(|item| word(item))).join(",");
            if *except { format!("^{list}") } else { list }
        }
        (Value::Devices(list), _) => devices::spell(list),
        (Value::Gfx(gfx), _) => gfx.to_string(),
        (Value::Text(text), _) => text.clone(),
    })
}

/// The names of a mask's bits, and what is left without one.
pub fn split_mask(variable: &Variable, bits: u64) -> (Vec<&'static str>, u64) {
    let named = variable.items.iter().filter(|item| bits & item.bit() != 0);
    (named.map(|item| item.name).collect(), bits & !variable.named_bits())
}

/// A word list in its one form, whatever order its words came in.
pub fn word_list(variable: &Variable, except: bool, chosen: &[&Item]) -> Value {
    let words = variable.items.iter().filter(|item| chosen.contains(item)).collect();
    Value::Words { except, words }
}

#[cfg(test)]
mod tests;
