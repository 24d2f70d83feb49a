//! The few strokes that every part of the screen is drawn with.

use std::ops::Range;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Widget;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::theme;
use crate::text::visible;
use crate::tui::action::Action;
use crate::tui::app::Target;
use crate::tui::cursor::Scroll;
use crate::tui::field::Field;

pub struct Canvas<'a, 'b> {
    pub frame: &'a mut Frame<'b>,
    pub targets: Vec<Target>,
}

impl Canvas<'_, '_> {
    pub fn widget(&mut self, widget: impl Widget, area: Rect) {
        self.frame.render_widget(widget, area);
    }

    /// A line in the first row of an area, with `…` at the edge if there is more of it.
    pub fn line(&mut self, area: Rect, line: &Line) {
        if area.is_empty() {
            return;
        }
        let buffer = self.frame.buffer_mut();
        let (end, _) = buffer.set_line(area.x, area.y, line, area.width);
        if end + 1 >= area.right() && line.width() > area.width.into() {
            buffer[(area.right() - 1, area.y)].set_symbol("…");
        }
    }

    pub fn lines(&mut self, area: Rect, lines: &[Line]) {
        area.rows().zip(lines).for_each(|(row, line)| self.line(row, line));
    }

    /// Lines that scroll. `edge` is the border that says how many are out of view.
    pub fn scrolled(&mut self, area: Rect, edge: Rect, lines: &[Line], scroll: &Scroll) {
        let window = scroll.window(lines.len(), area.height.into());
        self.lines(area, &lines[window.clone()]);
        self.more(edge, &window, lines.len());
    }

    /// `↑ 3 ↓ 12`, at the right of a border.
    pub fn more(&mut self, edge: Rect, window: &Range<usize>, rows: usize) {
        self.hidden(edge, window.start, rows - window.end);
    }

    /// The same, where not every row counts.
    pub fn hidden(&mut self, edge: Rect, above: usize, below: usize) {
        let part =
            |arrow, hidden| if hidden == 0 { String::new() } else { format!(" {arrow} {hidden}") };
        let label = part('↑', above) + &part('↓', below);
        if !label.is_empty() {
            let edge = Rect { width: edge.width.saturating_sub(2), height: 1, ..edge };
            self.widget(Line::from(theme::dim(label + " ")).right_aligned(), edge);
        }
    }

    pub fn paint(&mut self, area: Rect, style: Style) {
        self.frame.buffer_mut().set_style(area, style);
    }

    /// A label and a line editor, scrolled so that the terminal's cursor is in view.
    pub fn field(&mut self, area: Rect, label: &str, field: &Field) {
        let (before, after) = field.halves();
        let (before, label) = (visible(before), format!("{label} "));
        let mut room = usize::from(area.width).saturating_sub(label.width() + 2);
        let mut fits =
            |c: char| room.checked_sub(c.width().unwrap_or(0)).map(|left| room = left).is_some();
        let start = before.char_indices().rev().take_while(|&(_, c)| fits(c)).last();
        let before = &before[start.map_or(before.len(), |(at, _)| at)..];
        let column = (label.width() + before.width()).min(area.width.into()) as u16;
        self.line(
            area,
            &Line::from_iter([theme::key(label), before.into(), visible(after).into()]),
        );
        self.frame.set_cursor_position((area.x + column, area.y));
    }

    pub fn on_click(&mut self, area: Rect, actions: impl IntoIterator<Item = Action>) {
        self.targets.push(Target { area, actions: actions.into_iter().collect() });
    }

    /// Draws a line at the left of a row that runs out, makes it answer to clicks, and returns its place.
    pub fn button(
        &mut self,
        row: &mut Rect,
        line: &Line,
        actions: impl IntoIterator<Item = Action>,
    ) -> Rect {
        let width = line.width().min(row.width.into()) as u16;
        let area = Rect { width, ..*row };
        self.line(area, line);
        self.on_click(area, actions);
        (row.x, row.width) = (row.x + width, row.width - width);
        area
    }
}
