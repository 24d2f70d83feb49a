//! Draws the state, and changes nothing in it but how far each list is scrolled.

mod bars;
mod canvas;
mod components;
mod details;
pub mod gpus;
pub mod prose;
pub mod sheet;
pub mod theme;
mod variables;

use canvas::Canvas;
use prose::Prose;
use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Color;
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Borders};

use super::action::{Action, Pane};
use super::app::{App, SMALLEST, Target};
use crate::check::Severity;
use crate::text::{cut, visible};

/// Returns what answers to the mouse.
pub fn draw(frame: &mut Frame, app: &App, colour: bool) -> Vec<Target> {
    let screen = frame.area();
    let mut canvas = Canvas { frame, targets: Vec::new() };
    if app.is_too_small() {
        too_small(&mut canvas, screen);
    } else {
        everything(&mut canvas, screen, app);
    }
    if !colour {
        canvas.paint(screen, theme::PLAIN.fg(Color::Reset));
    }
    canvas.targets
}

fn everything(canvas: &mut Canvas, screen: Rect, app: &App) {
    let middle = screen.inner(Margin::new(0, 1));
    let [components, variables, details, preview] = layout(middle, app.is_wide());
    bars::header(canvas, Rect { height: 1, ..screen }, app);
    components::draw(canvas, components, app);
    variables::draw(canvas, variables, app);
    details::draw(canvas, details, app);
    draw_preview(canvas, preview, app);
    if let Some(dialog) = app.dialogs.last() {
        canvas.targets.clear();
        canvas.paint(middle, theme::DIM.fg(Color::Reset).not_bold().not_reversed());
        sheet::draw(canvas, middle, &**dialog, &app.model);
    }
    bars::footer(canvas, screen, app);
}

/// The areas of the panes, in the order that `Tab` visits them.
fn layout(area: Rect, wide: bool) -> [Rect; 4] {
    let band = |from: u16, to: u16| Rect { y: area.y + from, height: to - from, ..area };
    if !wide {
        let preview = area.height - (area.height / 5).min(9);
        let details = preview - area.height / 3;
        return [band(0, 1), band(1, details), band(details, preview), band(preview, area.height)];
    }
    let preview = area.height - (area.height / 4).min(12);
    let column =
        |from: u16, to: u16| Rect { x: area.x + from, width: to - from, ..band(0, preview) };
    let details = area.width - (area.width / 8 * 3).min(80);
    [column(0, 19), column(19, details), column(details, area.width), band(preview, area.height)]
}

/// Draws a pane's border, and returns the area inside it. A narrow screen spares only a top edge.
fn pane(canvas: &mut Canvas, area: Rect, app: &App, pane: Pane, title: &str) -> Rect {
    let focused = app.focus == pane;
    let title = format!(" {} ", cut(&visible(title), usize::from(area.width).saturating_sub(6)));
    let block = Block::new()
        .borders(if app.is_wide() { Borders::ALL } else { Borders::TOP })
        .border_type(if focused { BorderType::Thick } else { BorderType::Plain })
        .border_style(if focused { theme::ACCENT.not_bold() } else { theme::DIM })
        .title(Line::styled(title, if focused { theme::ACCENT } else { theme::BOLD.not_dim() }));
    let inner = block.inner(area).inner(Margin::new(1, 0));
    canvas.widget(block, area);
    canvas.on_click(area, [Action::Focus(pane)]);
    inner
}

/// The border that says how many rows are out of view.
fn edge(area: Rect, app: &App) -> Rect {
    Rect { y: if app.is_wide() { area.bottom() - 1 } else { area.y }, height: 1, ..area }
}

fn draw_preview(canvas: &mut Canvas, area: Rect, app: &App) {
    let inner = pane(canvas, area, app, Pane::Preview, app.model.format.file_name);
    let mut prose = Prose::new(inner.width.into());
    let lines = match &app.model.preview {
        Ok(lines) if !lines.is_empty() => lines.iter().map(Line::raw).collect(),
        Ok(_) => {
            prose.aside("Nothing is set yet. / finds a variable, and P a preset for a symptom.");
            prose.lines
        }
        Err(refusal) => {
            prose.alert(Severity::Error, refusal);
            prose.lines
        }
    };
    canvas.scrolled(inner, edge(area, app), &lines, &app.preview);
}

fn too_small(canvas: &mut Canvas, screen: Rect) {
    let mut prose = Prose::new(screen.width.into());
    prose.strong("Terminal too small");
    prose.text(&format!(
        "It is {}x{}, and needs to be {}x{}. q quits.",
        screen.width, screen.height, SMALLEST.width, SMALLEST.height
    ));
    canvas.lines(screen, &prose.lines);
}
