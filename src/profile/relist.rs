//! Changes a hand-written TOML list, and keeps each comment beside its item. The parser gives a
//! comment to whatever follows it, so `"a", # why` would otherwise go to the next item.

use std::collections::{HashMap, HashSet};

use toml_edit::{Array, Decor, RawString, Value};

/// The comments of one item.
#[derive(Default)]
struct Comments {
    above: Vec<String>,
    beside: String,
}

/// `new`, laid out an item to a line if `old` was on several, with the comments of what is kept.
pub fn relist(old: &Array, new: &mut Array) {
    let text = |raw: Option<&RawString>| raw.and_then(RawString::as_str).unwrap_or("").to_owned();
    // The gaps before, between and after the items.
    let mut gaps = vec![String::new()];
    for item in old {
        gaps.last_mut().into_iter().for_each(|gap| *gap += &text(item.decor().prefix()));
        gaps.push(text(item.decor().suffix()));
    }
    gaps.last_mut().into_iter().for_each(|gap| *gap += &text(Some(old.trailing())));
    if !gaps.iter().any(|gap| gap.contains('\n')) {
        return new.fmt();
    }
    let indent = gaps[0].rsplit_once('\n').map_or("", |(_, indent)| indent);
    let indent = if indent.is_empty() { "  " } else { indent };

    let keys = HashSet::<_>::from_iter(new.iter().map(key));
    let (mut kept, mut above) = (HashMap::new(), Vec::new());
    for (item, pair) in old.iter().zip(gaps.windows(2)) {
        // Lines above an item that goes may be about those below it too.
        above.extend(own_lines(&pair[0]));
        if keys.contains(&key(item)) {
            let comments: &mut Comments = kept.entry(key(item)).or_default();
            comments.above.append(&mut above);
            comments.beside += beside(&pair[1]);
        }
    }
    above.extend(own_lines(&gaps[old.len()]));

    let lines =
        |above: &[String]| String::from_iter(above.iter().map(|it| format!("{indent}{it}\n")));
    let mut before = beside(&gaps[0]).to_owned();
    for item in new.iter_mut() {
        let comments = kept.remove(&key(item)).unwrap_or_default();
        *item.decor_mut() = Decor::new(format!("{before}\n{}{indent}", lines(&comments.above)), "");
        before = comments.beside;
    }
    new.set_trailing_comma(true);
    new.set_trailing(format!("{before}\n{}", lines(&above)));
}

/// What tells an item, however it is quoted.
fn key(item: &Value) -> String {
    item.as_str().map_or_else(|| item.as_integer().unwrap_or(0).to_string(), str::to_lowercase)
}

/// The comment on the line where a gap starts.
fn beside(gap: &str) -> &str {
    gap.lines().next().filter(|line| line.contains('#')).unwrap_or("")
}

fn own_lines(gap: &str) -> impl Iterator<Item = String> {
    gap.lines().skip(1).filter(|line| line.contains('#')).map(|line| line.trim().into())
}
