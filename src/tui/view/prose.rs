//! Text wrapped to a width. Whatever goes in is made visible, so no control character gets through.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::theme;
use crate::check::{Finding, Severity};
use crate::text::{cut, visible};
use crate::tui::model::Notice;

/// In columns. More of one paragraph than this would never be read.
const LONGEST_PARAGRAPH: usize = 2000;

/// No screen shows more lines of code.
const MOST_CODE: usize = 200;

#[derive(Default)]
pub struct Prose {
    width: usize,
    pub lines: Vec<Line<'static>>,
}

impl Prose {
    pub fn new(width: usize) -> Self {
        Self { width, lines: Vec::new() }
    }

    pub fn text(&mut self, text: &str) {
        self.wrap(Span::default(), text, theme::PLAIN);
    }

    pub fn strong(&mut self, text: &str) {
        self.wrap(Span::default(), text, theme::BOLD);
    }

    pub fn aside(&mut self, text: &str) {
        self.wrap(Span::default(), text, theme::DIM);
    }

    /// The other lines hang under the end of `lead`.
    pub fn hanging(&mut self, lead: Span<'static>, text: &str) {
        self.wrap(lead, text, theme::PLAIN);
    }

    pub fn fact(&mut self, label: &str, text: &str) {
        self.hanging(theme::dim(format!("{label:<9} ")), text);
    }

    pub fn alert(&mut self, severity: Severity, text: &str) {
        self.hanging(theme::alert(severity, format!("{} ", theme::mark(severity))), text);
    }

    pub fn finding(&mut self, finding: &Finding) {
        self.alert(finding.severity, &finding.message);
        let lead = if finding.fix.edit.is_some() {
            theme::key("  f fixes it: ")
        } else {
            theme::dim("  Fix: ")
        };
        self.hanging(lead, &finding.fix.advice);
    }

    pub fn notice(&mut self, notice: &Notice) {
        match notice {
            Notice::Said(text) => self.hanging(theme::key("» "), text),
            Notice::Failed(cause) => self.alert(Severity::Error, cause),
        }
    }

    pub fn heading(&mut self, text: &'static str) {
        self.gap();
        self.lines.push(Line::styled(text, theme::BOLD));
    }

    /// Lines as they are, cut at the edge.
    pub fn code(&mut self, text: &str) {
        let line = |line| Line::raw(cut(&visible(line), self.width).into_owned());
        self.lines.extend(text.split_terminator('\n').take(MOST_CODE).map(line));
    }

    /// A blank line, unless there is one already or nothing comes before.
    pub fn gap(&mut self) {
        if self.lines.last().is_some_and(|line| line.width() > 0) {
            self.lines.push(Line::default());
        }
    }

    fn wrap(&mut self, lead: Span<'static>, text: &str, style: Style) {
        if text.is_empty() {
            return;
        }
        let (indent, text) = (lead.width(), visible(text));
        let text = cut(&text, LONGEST_PARAGRAPH);
        let options = textwrap::Options::new(self.width.saturating_sub(indent).max(1))
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        let leads = [lead].into_iter().chain(std::iter::repeat(Span::raw(" ".repeat(indent))));
        let parts = textwrap::wrap(&text, options).into_iter();
        let line = |(lead, part): (Span<'static>, std::borrow::Cow<str>)| {
            Line::from_iter([lead, Span::styled(part.into_owned(), style)])
        };
        self.lines.extend(leads.zip(parts).map(line));
    }
}
