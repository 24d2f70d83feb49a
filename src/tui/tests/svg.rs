//! A screen as a picture.

use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};

const CELL: (usize, usize) = (9, 18);
const MARGIN: usize = 10;
const PAPER: &str = "#1b1d23";

fn ink(cell: &Cell) -> &'static str {
    match cell.fg {
        _ if cell.modifier.contains(Modifier::DIM) => "#858b98",
        Color::Red => "#f07178",
        Color::Green => "#9ece6a",
        Color::Magenta => "#d694f0",
        Color::Cyan => "#5fc9e0",
        _ => "#dde1e8",
    }
}

pub fn of(buffer: &Buffer) -> String {
    let (columns, rows) = (usize::from(buffer.area.width), usize::from(buffer.area.height));
    let (width, height) = (columns * CELL.0 + 2 * MARGIN, rows * CELL.1 + 2 * MARGIN);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' font-size='14.95' \
         font-family='DejaVu Sans Mono,Menlo,Consolas,monospace' xml:space='preserve' style='white-space:pre'>\n\
         <rect width='{width}' height='{height}' rx='8' fill='{PAPER}'/>\n"
    );
    for (row, cells) in buffer.content.chunks(columns).enumerate() {
        let (mut x, y) = (MARGIN, MARGIN + row * CELL.1);
        for run in cells.chunk_by(|left, right| left.style() == right.style()) {
            svg += &draw(run, x, y);
            x += run.len() * CELL.0;
        }
    }
    svg + "</svg>\n"
}

/// Cells of one style. Each run has its own place and length, so no font can push the columns apart.
fn draw(run: &[Cell], x: usize, y: usize) -> String {
    let text = String::from_iter(run.iter().map(Cell::symbol));
    let (mut svg, mut colour) = (String::new(), ink(&run[0]));
    if run[0].modifier.contains(Modifier::REVERSED) {
        let (width, height) = (run.len() * CELL.0, CELL.1);
        svg =
            format!("<rect x='{x}' y='{y}' width='{width}' height='{height}' fill='{colour}'/>\n");
        colour = PAPER;
    }
    let (x, text) = (x + (text.len() - text.trim_start().len()) * CELL.0, text.trim());
    if !text.is_empty() {
        let (y, length) = (y + CELL.1 - 4, text.chars().count() * CELL.0);
        let weight =
            if run[0].modifier.contains(Modifier::BOLD) { " font-weight='bold'" } else { "" };
        let text = text.replace('&', "&amp;").replace('<', "&lt;");
        svg += &format!(
            "<text x='{x}' y='{y}' textLength='{length}' fill='{colour}'{weight}>{text}</text>\n"
        );
    }
    svg
}
