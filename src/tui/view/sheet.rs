//! How every dialog looks: a title, some text, a line editor, rows, and more text.

use ratatui::layout::{Margin, Rect};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Clear};

use super::canvas::Canvas;
use super::prose::Prose;
use super::theme;
use crate::text::{cut, visible};
use crate::tui::action::Action;
use crate::tui::cursor::{Cursor, Scroll};
use crate::tui::dialog::Dialog;
use crate::tui::field::Field;
use crate::tui::model::Model;

const WIDEST: u16 = 100;

/// However much text there is, so many rows stay in view.
const FEWEST_ROWS: usize = 4;

pub struct Sheet<'a> {
    pub title: &'a str,
    pub top: Prose,
    /// A label, and the line editor after it.
    pub field: Option<(&'static str, &'a Field)>,
    pub body: Body<'a>,
    pub bottom: Prose,
    /// The lines that the rows leave for `bottom`, so that they do not jump as it changes.
    pub reserved: usize,
}

pub enum Body<'a> {
    None,
    Text(Prose, &'a Scroll),
    Cells(Cells<'a>),
}

pub struct Cells<'a> {
    cells: Vec<Line<'static>>,
    cursor: &'a Cursor,
    columns: usize,
    /// Whether a click ticks a cell. If not, it selects, and a second one confirms.
    ticks: bool,
}

impl<'a> Sheet<'a> {
    pub fn new(title: &'a str, body: Body<'a>) -> Self {
        Self {
            title,
            top: Prose::default(),
            field: None,
            body,
            bottom: Prose::default(),
            reserved: 0,
        }
    }
}

impl<'a> Body<'a> {
    pub fn list(rows: impl IntoIterator<Item = Line<'static>>, cursor: &'a Cursor) -> Self {
        Self::Cells(Cells { cells: rows.into_iter().collect(), cursor, columns: 1, ticks: false })
    }

    pub fn ticks(rows: impl IntoIterator<Item = Line<'static>>, cursor: &'a Cursor) -> Self {
        Self::grid(rows, cursor, 1)
    }

    pub fn grid(
        cells: impl IntoIterator<Item = Line<'static>>,
        cursor: &'a Cursor,
        columns: usize,
    ) -> Self {
        Self::Cells(Cells { cells: cells.into_iter().collect(), cursor, columns, ticks: true })
    }

    fn rows(&self) -> usize {
        match self {
            Self::None => 0,
            Self::Text(prose, _) => prose.lines.len(),
            Self::Cells(it) => it.cells.len().div_ceil(it.columns),
        }
    }
}

/// It hangs from a fixed top, and only its lower edge moves.
pub fn draw(canvas: &mut Canvas, room: Rect, dialog: &dyn Dialog, model: &Model) {
    let width = room.width.min(WIDEST);
    let inner_width = usize::from(width - 4);
    let sheet = dialog.sheet(model, inner_width);
    let mut bottom = Prose::new(inner_width);
    model.notice.iter().for_each(|notice| bottom.notice(notice));
    bottom.lines.extend(sheet.bottom.lines);

    let above = sheet.top.lines.len() + usize::from(sheet.field.is_some());
    let left = usize::from(room.height - 2).saturating_sub(above);
    let wanted = bottom.lines.len().max(sheet.reserved);
    let rows = left.saturating_sub(wanted + usize::from(wanted > 0)).max(FEWEST_ROWS);
    let rows = rows.min(sheet.body.rows()).min(left);
    let below = (bottom.lines.len() + usize::from(!bottom.lines.is_empty())).min(left - rows);
    let height = (2 + above + rows + below).min(room.height.into()) as u16;
    let outer = Rect::new(room.x + (room.width - width) / 2, room.y, width, height);

    let title =
        Line::styled(format!(" {} ", cut(&visible(sheet.title), inner_width)), theme::ACCENT);
    canvas.widget(Clear, outer);
    canvas.widget(Block::bordered().border_type(BorderType::Rounded).title(title), outer);
    let mut rest = outer.inner(Margin::new(2, 1));
    canvas.lines(take(&mut rest, sheet.top.lines.len()), &sheet.top.lines);
    if let Some((label, field)) = sheet.field {
        canvas.field(take(&mut rest, 1), label, field);
    }
    let body = take(&mut rest, rows);
    let edge = Rect { y: body.bottom(), height: 1, ..outer };
    if below > 0 && above + rows > 0 {
        take(&mut rest, 1);
        canvas.line(edge, &Line::raw(format!("├{}┤", "─".repeat(inner_width + 2))));
    }
    canvas.lines(rest, &bottom.lines);
    canvas.more(
        Rect { y: outer.bottom() - 1, ..edge },
        &(0..bottom.lines.len().min(rest.height.into())),
        bottom.lines.len(),
    );
    match &sheet.body {
        Body::None => {}
        Body::Text(prose, scroll) => canvas.scrolled(body, edge, &prose.lines, scroll),
        Body::Cells(cells) => draw_cells(canvas, body, edge, cells),
    }
}

/// Cuts rows off the top of an area.
fn take(area: &mut Rect, rows: usize) -> Rect {
    let height = rows.min(area.height.into()) as u16;
    let taken = Rect { height, ..*area };
    (area.y, area.height) = (area.y + height, area.height - height);
    taken
}

fn draw_cells(canvas: &mut Canvas, area: Rect, edge: Rect, cells: &Cells) {
    let Cells { cells, cursor, columns, ticks } = cells;
    let rows = cells.len().div_ceil(*columns);
    let window = cursor.window(rows, area.height.into(), *columns);
    let width = area.width / *columns as u16;
    let in_view = cells.iter().enumerate().take(window.end * columns).skip(window.start * columns);
    for (at, cell) in in_view {
        let (row, column) = ((at / columns - window.start) as u16, (at % columns) as u16);
        let place = Rect::new(area.x + column * width, area.y + row, width, 1);
        canvas.line(place, cell);
        if at == cursor.at {
            canvas.paint(place, theme::SELECTED);
        }
        let then = if *ticks {
            Some(Action::Toggle)
        } else {
            (at == cursor.at).then_some(Action::Confirm)
        };
        canvas.on_click(place, [Action::Point(at)].into_iter().chain(then));
    }
    canvas.more(edge, &window, rows);
}
