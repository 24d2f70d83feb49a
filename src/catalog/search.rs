//! Search as you type: fuzzy on names, by word on prose. Fuzzy matching on prose is useless, since
//! a few letters occur, in order, in almost any paragraph.

use std::cmp::Reverse;
use std::sync::LazyLock;

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;

use super::{VARIABLES, Variable, near_miss, newest_release};

static MATCHER: LazyLock<SkimMatcherV2> = LazyLock::new(|| SkimMatcherV2::default().ignore_case());

/// What each entry says of itself, in the order of `VARIABLES`.
static PROSE: LazyLock<Vec<String>> = LazyLock::new(|| VARIABLES.iter().map(prose).collect());

/// How well a name matches. Better is less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Exact,
    /// Every word of the query starts a word of the name.
    Words,
    /// Every word of the query is in the name, underscores aside.
    Parts,
    Prose,
    Fuzzy(Reverse<i64>),
}

pub struct Query {
    /// In capitals, like the names and `PROSE`.
    words: Vec<String>,
    letters: String,
}

impl Query {
    pub fn new(text: &str) -> Self {
        // A pasted `NAME=value` looks for the name.
        let text = text.split('=').next().unwrap_or(text).to_uppercase();
        let words = text.split(|c: char| c.is_whitespace() || matches!(c, '-' | '_' | '$'));
        let words: Vec<_> = words.filter(|word| !word.is_empty()).map(String::from).collect();
        Self { letters: words.concat(), words }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// The matching entries, best first. A misspelling that matches nothing finds its nearest name.
    pub fn results(&self) -> Vec<&'static Variable> {
        if self.is_empty() {
            return VARIABLES.iter().collect();
        }
        let rank = |(variable, prose): (&'static Variable, &String)| {
            Some((self.rank(variable.name, prose)?, variable))
        };
        let mut hits: Vec<_> = VARIABLES.iter().zip(PROSE.iter()).filter_map(rank).collect();
        let is_inert = |it: &Variable| !it.has_effect(newest_release());
        hits.sort_by_key(|(rank, it)| (*rank, !it.common, is_inert(it), it.name.len()));
        let mut results: Vec<_> = hits.iter().map(|&(_, variable)| variable).collect();
        if hits.first().is_none_or(|&(rank, _)| rank > Rank::Prose) {
            let typed = self.words.join("_");
            let guess =
                if hits.is_empty() { near_miss::nearest(&typed) } else { near_miss::of(&typed) };
            if let Some(guess) = guess {
                results.retain(|&other| other != guess);
                results.insert(0, guess);
            }
        }
        results
    }

    /// `name` and `prose` are in capitals.
    pub fn rank(&self, name: &str, prose: &str) -> Option<Rank> {
        let all = |test: &dyn Fn(&str) -> bool| self.words.iter().all(|word| test(word));
        let in_name = all(&|word| is_subsequence(word, name));
        if in_name {
            let letters = name.replace(['_', '-'], "");
            if letters == self.letters {
                return Some(Rank::Exact);
            } else if all(&|word| starts_a_word(word, name)) {
                return Some(Rank::Words);
            } else if all(&|word| letters.contains(word)) {
                return Some(Rank::Parts);
            }
        }
        if all(&|word| starts_a_word(word, prose) || starts_a_word(word, name)) {
            return Some(Rank::Prose);
        }
        let scores = self.words.iter().map(|word| MATCHER.fuzzy_match(name, word));
        in_name.then(|| scores.sum::<Option<i64>>()).flatten().map(|it| Rank::Fuzzy(Reverse(it)))
    }

    /// The positions of the matched characters of a name. Only rows on screen need them.
    pub fn highlights(&self, name: &str) -> Vec<usize> {
        let positions = |word: &String| match name.find(word) {
            Some(start) => Some(Vec::from_iter(start..start + word.len())),
            None => MATCHER.fuzzy_indices(name, word).map(|(_, positions)| positions),
        };
        let matched: Option<Vec<_>> = self.words.iter().map(positions).collect();
        matched.unwrap_or_default().concat()
    }
}

fn is_subsequence(word: &str, name: &str) -> bool {
    let mut rest = name.bytes();
    word.bytes().all(|wanted| rest.any(|byte| byte == wanted))
}

fn starts_a_word(word: &str, text: &str) -> bool {
    let at_start = |at: usize| !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
    text.contains(word) && text.match_indices(word).any(|(at, _)| at_start(at))
}

fn prose(variable: &Variable) -> String {
    let mut parts = vec![variable.summary, variable.advice.unwrap_or(""), variable.topic.label()];
    parts.extend(variable.keywords);
    parts.extend(variable.components.iter().map(|component| component.name));
    parts.extend(variable.items.iter().flat_map(|item| [item.name, item.summary]));
    let mut prose = parts.join(" ");
    prose.make_ascii_uppercase();
    prose
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(query: &str) -> Vec<&'static str> {
        Query::new(query).results().iter().map(|variable| variable.name).collect()
    }

    #[test]
    fn what_people_type_finds_its_variable_first() {
        for (query, name) in [
            ("hsa xnack", "HSA_XNACK"),
            ("hsa-xnack", "HSA_XNACK"),
            ("Hsa_xnakc", "HSA_XNACK"),
            ("logmask", "AMD_LOG_MASK"),
            ("gfx override", "HSA_OVERRIDE_GFX_VERSION"),
            ("ROCM_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"),
            ("AMD_LOG_MASK=0x82", "AMD_LOG_MASK"),
            ("hwqs", "GPU_MAX_HW_QUEUES"),
        ] {
            assert_eq!(names(query).first(), Some(&name), "{query}");
        }
    }

    #[test]
    fn an_exact_name_is_always_first() {
        for variable in &VARIABLES {
            assert_eq!(names(variable.name)[0], variable.name);
        }
    }

    #[test]
    fn bit_names_are_searched_by_word() {
        assert!(names("winning-kernel").contains(&"TENSILE_DB"));
        assert!(names("qqqq zzzz").is_empty());
    }

    #[test]
    fn highlights_mark_the_matched_letters() {
        assert_eq!(Query::new("log mask").highlights("AMD_LOG_MASK"), [4, 5, 6, 8, 9, 10, 11]);
        assert!(Query::new("zebra").highlights("AMD_LOG_MASK").is_empty());
    }
}
