//! Continued lines joined into one, which still knows where each part came from.

use std::ops::Range;

use super::collector::Collector;
use crate::launch::Place;

#[derive(Default)]
pub struct Spliced {
    pub text: String,
    /// Where each part starts: in `text`, and in the file.
    parts: Vec<(usize, usize)>,
}

impl Spliced {
    pub fn push(&mut self, offset: usize, part: &str) {
        self.parts.push((self.text.len(), offset));
        self.text += part;
    }

    pub fn offset(&self, at: usize) -> usize {
        let part = self.parts.partition_point(|&(start, _)| start <= at).checked_sub(1);
        part.map_or(0, |part| self.parts[part].1 + at - self.parts[part].0)
    }

    pub fn span(&self, range: Range<usize>) -> Range<usize> {
        let start = self.offset(range.start);
        start..if range.is_empty() { start } else { self.offset(range.end - 1) + 1 }
    }

    /// A value that is split over lines cannot be rewritten.
    pub fn place(
        &self,
        found: &Collector,
        all: Range<usize>,
        value: Option<Range<usize>>,
    ) -> Place {
        let whole = |value: Range<usize>| {
            Some(self.span(value.clone())).filter(|it| it.len() == value.len())
        };
        found.place(self.span(all), value.and_then(whole))
    }
}
