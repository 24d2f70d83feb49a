//! Positions in lists and texts that are taller than their place on the screen.

use std::cell::Cell;
use std::ops::Range;

use super::action::{Action, Move};

/// Which rows are in view. Only the view knows how many fit, so it is the one that settles this.
#[derive(Clone, Debug, Default)]
pub struct Scroll {
    top: Cell<usize>,
    height: Cell<usize>,
}

/// A selected row, or cell of a grid, that stays in view.
#[derive(Clone, Debug, Default)]
pub struct Cursor {
    pub at: usize,
    scroll: Scroll,
}

fn moved(from: usize, to: Move, page: usize) -> usize {
    match to {
        Move::Up => from.saturating_sub(1),
        Move::Down => from.saturating_add(1),
        Move::PageUp => from.saturating_sub(page),
        Move::PageDown => from.saturating_add(page),
        Move::First => 0,
        Move::Last => usize::MAX,
        Move::Left | Move::Right => from,
    }
}

impl Scroll {
    pub fn go(&mut self, to: Move) {
        self.top.set(moved(self.top.get(), to, self.page()));
    }

    /// The rows to draw.
    pub fn window(&self, rows: usize, height: usize) -> Range<usize> {
        let top = self.top.get().min(rows.saturating_sub(height));
        self.top.set(top);
        self.height.set(height);
        top..rows.min(top + height)
    }

    fn page(&self) -> usize {
        self.height.get().saturating_sub(1).max(1)
    }
}

impl Cursor {
    pub fn on(at: usize) -> Self {
        Self { at, ..Self::default() }
    }

    /// Follows a move or a click, and ignores any other action.
    pub fn follow(&mut self, action: &Action, rows: usize) {
        self.follow_in_grid(action, rows, 1);
    }

    pub fn follow_in_grid(&mut self, action: &Action, cells: usize, columns: usize) {
        let to = match *action {
            Action::Point(at) => at,
            Action::Move(Move::Left) if columns > 1 => self.at.saturating_sub(1),
            Action::Move(Move::Right) if columns > 1 => self.at + 1,
            Action::Move(Move::First) => 0,
            Action::Move(to) => {
                let row = moved(self.at / columns, to, self.scroll.page());
                row.saturating_mul(columns).saturating_add(self.at % columns)
            }
            _ => self.at,
        };
        self.at = to.min(cells.saturating_sub(1));
    }

    /// The rows to draw, with a row to spare on either side of the cursor's.
    pub fn window(&self, rows: usize, height: usize, columns: usize) -> Range<usize> {
        let (row, margin) = (self.at / columns, usize::from(height > 2));
        let lowest = (row + margin + 1).saturating_sub(height);
        self.scroll.top.set(self.scroll.top.get().max(lowest).min(row.saturating_sub(margin)));
        self.scroll.window(rows, height)
    }
}
