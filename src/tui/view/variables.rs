//! The list of variables.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::canvas::Canvas;
use super::prose::Prose;
use super::{edge, pane, theme};
use crate::catalog::search::Query;
use crate::profile::Setting;
use crate::text::{cut, excerpt};
use crate::tui::action::{Action, Pane};
use crate::tui::app::App;
use crate::tui::model::Model;
use crate::tui::model::browser::{Entry, Row, Tab};
use crate::value;

/// The narrowest and the widest. A longer name pushes its value aside.
const NAME_COLUMN: (usize, usize) = (28, 38);
const VALUE_COLUMN: usize = 26;

/// From this width, a row has room for the summary too.
const ROOM_FOR_SUMMARY: u16 = 90;

pub fn draw(canvas: &mut Canvas, area: Rect, app: &App) {
    let browser = &app.model.browser;
    let query = if browser.tab().is_searched() { browser.query() } else { "" };
    let title = match query {
        "" => browser.tab().name().into(),
        query => format!("Search: {query}"),
    };
    let mut inner = pane(
        canvas,
        area,
        app,
        Pane::Variables,
        if app.search.is_some() { "Search" } else { &title },
    );
    if let Some(search) = &app.search {
        canvas.field(inner, "/", &search.field);
        (inner.y, inner.height) = (inner.y + 1, inner.height - 1);
    }
    if browser.rows.is_empty() {
        let mut prose = Prose::new(inner.width.into());
        prose.aside(nothing_here(&app.model));
        return canvas.lines(inner, &prose.lines);
    }
    let query = Query::new(query);
    let window = browser.cursor.window(browser.rows.len(), inner.height.into(), 1);
    for (row, at) in inner.rows().zip(window.clone()) {
        let entry = match &browser.rows[at] {
            Row::Entry(entry) => entry,
            Row::Heading(group) => {
                canvas.line(row, &Line::styled(group.label(), theme::ACCENT.not_bold()));
                continue;
            }
        };
        draw_entry(canvas, row, entry, &query, &app.model);
        let selected = at == browser.cursor.at;
        if selected {
            canvas.paint(row, theme::SELECTED);
        }
        let actions = [Action::Focus(Pane::Variables), Action::Point(at)];
        canvas.on_click(row, actions.into_iter().chain(selected.then_some(Action::Confirm)));
    }
    canvas.more(edge(area, app), &window, browser.rows.len());
}

fn nothing_here(model: &Model) -> &'static str {
    match model.browser.tab() {
        Tab::All => "No variable matches. Try fewer words; or Esc, then + to add one by name.",
        Tab::Component(_) => "No match here; All has the rest.",
        Tab::InShell => "This shell sets no ROCm variable.",
        Tab::InProfile => "The profile names no variable yet. / finds one, and P a preset.",
    }
}

fn draw_entry(canvas: &mut Canvas, row: Rect, entry: &Entry, query: &Query, model: &Model) {
    let setting = model.setting(&entry.name);
    let inert = entry.variable.is_some_and(|variable| !variable.has_effect(model.release()));
    let (mark, style) = match setting {
        None => (" ", if inert { theme::DIM } else { theme::PLAIN }),
        Some(Setting::Unset) => (theme::UNSET, theme::BOLD),
        Some(_) => (theme::SET, theme::BOLD),
    };
    let mut line = Line::from(Span::styled(format!("{mark} "), theme::CHOSEN));
    line.extend(name(&entry.name, query, style));
    let names = usize::from(row.width / 2).clamp(NAME_COLUMN.0, NAME_COLUMN.1);
    line.push_span(" ".repeat(names.saturating_sub(line.width()).max(1)));
    line.extend(values(entry, setting, inert, model));

    let worst = model.findings_of(&entry.name).map(|finding| finding.severity).min();
    let text = Rect { width: row.width - if worst.is_some() { 3 } else { 0 }, ..row };
    match entry.variable.filter(|_| row.width >= ROOM_FOR_SUMMARY) {
        None => canvas.line(text, &line),
        Some(variable) => {
            let used = (names + VALUE_COLUMN) as u16;
            canvas.line(Rect { width: used, ..text }, &line);
            let rest = Rect { x: text.x + used + 2, width: text.width - used - 2, ..text };
            canvas.line(rest, &theme::dim(variable.summary).into());
        }
    }
    if let Some(worst) = worst {
        canvas.widget(Line::from(theme::alert(worst, theme::mark(worst))).right_aligned(), row);
    }
}

/// The name, with the letters that the search matched.
fn name(name: &str, query: &Query, style: Style) -> Vec<Span<'static>> {
    let name = excerpt(name);
    if query.is_empty() {
        return vec![Span::styled(name, style)];
    }
    let matched = query.highlights(&name);
    let letter = |(at, letter): (usize, char)| {
        Span::styled(letter.to_string(), if matched.contains(&at) { theme::MATCHED } else { style })
    };
    name.chars().enumerate().map(letter).collect()
}

/// The profile's value and the shell's, or else the default.
fn values(
    entry: &Entry,
    setting: Option<&Setting>,
    inert: bool,
    model: &Model,
) -> Vec<Span<'static>> {
    let in_shell = model.surroundings.shell.text(&entry.name);
    let room = if in_shell.is_some() { VALUE_COLUMN / 2 } else { usize::from(u8::MAX) };
    let own = setting.map(|it| cut(&it.describe(&entry.name, model.release()), room).into_owned());
    let mut spans = Vec::from_iter(own.map(|text| Span::styled(text + " ", theme::CHOSEN)));
    spans.extend(in_shell.map(|text| match text {
        "" => "in shell: (empty)".into(),
        text => format!("in shell: {}", excerpt(text)).into(),
    }));
    match entry.variable.filter(|_| spans.is_empty()) {
        None => spans,
        Some(_) if inert => vec![theme::dim("(no effect)")],
        Some(variable) => vec![theme::dim(value::describe_default(variable, model.release()))],
    }
}
