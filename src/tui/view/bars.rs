//! The first and the last row of the screen.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Clear;

use super::canvas::Canvas;
use super::prose::Prose;
use super::theme;
use crate::check::{self, Finding};
use crate::text::{cut, excerpt};
use crate::tui::action::Action;
use crate::tui::app::App;
use crate::tui::keys::{self, Binding, Hint};

pub fn header(canvas: &mut Canvas, area: Rect, app: &App) {
    let model = &app.model;
    let shell_faults = model.shell_findings.iter().filter(|finding| finding.is_fault());
    let tallies = [tally("", model.findings.iter()), tally("shell: ", shell_faults)];
    let tallies = Line::from_iter(tallies.into_iter().flatten());
    let width = tallies.width().min(usize::from(area.width / 2)) as u16;
    canvas.button(
        &mut Rect { x: area.right() - width, width, ..area },
        &tallies,
        [Action::Findings],
    );

    let row = &mut Rect { width: area.width - width - 1, ..area };
    let unsaved = if model.document.is_unsaved() { "*" } else { "" };
    let title = excerpt(model.document.title());
    let title = format!("{}{unsaved}  ", cut(&title, usize::from(row.width) - 27));
    canvas.button(row, &theme::key(" rocm-envtui  ").into(), []);
    canvas.button(row, &Line::styled(title, theme::BOLD), [Action::Profiles]);
    canvas.button(row, &format!("ROCm {}", model.release()).into(), [Action::Release]);
    let origin = match model.surroundings.installed {
        Some(installed) if installed == model.release() => " (installed)".into(),
        Some(installed) => format!(" ({installed} is installed)"),
        None if model.chosen.is_none() => " (assumed)".into(),
        None => String::new(),
    };
    if origin.len() <= row.width.into() {
        canvas.button(row, &theme::dim(origin).into(), [Action::Release]);
    }
    if row.width > 12 {
        let description = format!("  {}", excerpt(&model.profile().description));
        canvas.button(row, &theme::dim(description).into(), [Action::Describe]);
    }
}

fn tally<'a>(
    label: &str,
    findings: impl Iterator<Item = &'a Finding> + Clone,
) -> Option<Span<'static>> {
    let worst = findings.clone().map(|finding| finding.severity).min()?;
    Some(theme::alert(worst, format!(" {label}{} ", check::tally(findings)?)))
}

/// The keys that work now, or a notice in their place. A long notice grows upwards.
pub fn footer(canvas: &mut Canvas, screen: Rect, app: &App) {
    let mut notice = Prose::new(usize::from(screen.width) - 2);
    if let Some(it) = app.model.notice.as_ref().filter(|_| app.dialogs.is_empty()) {
        notice.notice(it);
    }
    let height = notice.lines.len().clamp(1, screen.height.into()) as u16;
    let area = Rect { y: screen.bottom() - height, height, ..screen };
    canvas.widget(Clear, area);
    let mut row = Rect { x: area.x + 1, width: area.width - 1, ..area };
    if !notice.lines.is_empty() {
        return canvas.lines(row, &notice.lines);
    }
    for (binding, word) in hints(app, row.width.into()) {
        let hint = Line::from_iter([theme::key(binding.keys[0]), format!(" {word}").into()]);
        canvas.button(&mut row, &hint, [binding.action.clone()]);
        (row.x, row.width) = (row.x + 2, row.width.saturating_sub(2));
    }
}

/// In the table's order. The room goes first to the hints that are always wanted.
fn hints(app: &App, width: usize) -> Vec<(&'static Binding, &'static str)> {
    let offered = keys::in_force(app.contexts())
        .filter(|it| it.hint != Hint::Never && app.offers(&it.action));
    let mut hints = Vec::from_iter(offered.enumerate());
    hints.sort_by_key(|(_, binding)| matches!(binding.hint, Hint::IfRoom(_)));
    let mut room = width + 2;
    let mut fitting = Vec::from_iter(hints.into_iter().filter_map(|(order, binding)| {
        let (Hint::Always(word) | Hint::IfRoom(word)) = binding.hint else { return None };
        room = room.checked_sub(binding.keys[0].len() + word.len() + 3)?;
        Some((order, binding, word))
    }));
    fitting.sort_by_key(|&(order, ..)| order);
    fitting.into_iter().map(|(_, binding, word)| (binding, word)).collect()
}
