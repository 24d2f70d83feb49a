//! The components with their counts: a column on a wide screen, a row of tabs on a narrow one.

use ratatui::layout::Rect;
use ratatui::text::Line;

use super::canvas::Canvas;
use super::{edge, pane, theme};
use crate::tui::action::{Action, Pane};
use crate::tui::app::App;

/// So many tabs never leave the row: All, In profile, In shell and the first four components.
const PINNED: usize = 7;

/// The tabs before the components, which are the last to lose their counts.
const OWN: usize = 3;

pub fn draw(canvas: &mut Canvas, area: Rect, app: &App) {
    if app.is_wide() { column(canvas, area, app) } else { row(canvas, area, app) }
}

fn pick(at: usize) -> [Action; 3] {
    [Action::Focus(Pane::Components), Action::Point(at), Action::Focus(Pane::Variables)]
}

fn column(canvas: &mut Canvas, area: Rect, app: &App) {
    let inner = pane(canvas, area, app, Pane::Components, "Components");
    let (tabs, cursor) = (&app.model.browser.tabs, &app.model.browser.tab_cursor);
    let window = cursor.window(tabs.len(), inner.height.into(), 1);
    for (row, at) in inner.rows().zip(window.clone()) {
        let (tab, count) = tabs[at];
        let style = if count == 0 { theme::DIM } else { theme::PLAIN };
        canvas.line(row, &Line::styled(format!("{:<11}{count:>4}", tab.name()), style));
        if at == cursor.at {
            canvas.paint(row, theme::SELECTED);
        }
        canvas.on_click(row, pick(at));
    }
    canvas.more(edge(area, app), &window, tabs.len());
}

fn row(canvas: &mut Canvas, mut row: Rect, app: &App) {
    let (tabs, selected) = (&app.model.browser.tabs, app.model.browser.tab_cursor.at);
    let label = |at: usize, counted: usize| {
        let (tab, count) = tabs[at];
        let count =
            if at < counted || at == selected { format!(" {count}") } else { String::new() };
        Line::from_iter([format!(" {}", tab.name()).into(), theme::dim(count + " ")])
    };
    let shown = Vec::from_iter((0..tabs.len()).filter(|&at| at < PINNED || at == selected));
    let more = Line::from(theme::key(format!("+{}›", tabs.len() - shown.len())));
    let width = |counted| shown.iter().map(|&at| label(at, counted).width()).sum::<usize>();
    let fits = |&counted: &usize| width(counted) + more.width() <= row.width.into();
    let counted = [PINNED, OWN].into_iter().find(fits).unwrap_or(0);
    for at in shown {
        let place = canvas.button(&mut row, &label(at, counted), pick(at));
        if at == selected {
            let focused = app.focus == Pane::Components;
            canvas.paint(
                place,
                if focused { theme::SELECTED.patch(theme::ACCENT) } else { theme::SELECTED },
            );
        }
    }
    canvas.button(&mut row, &more, [Action::Components]);
}
