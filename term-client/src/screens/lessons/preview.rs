//! The picture of a lesson beside the list: the bottom of its field, its pieces and its note.

use minoline_protocol::messages::Lesson;
use minoline_protocol::types::{Goal, State, Status};

use crate::config::Display;
use crate::draw::colors::Theme;
use crate::draw::game::draw_field;
use crate::draw::grid::Grid;
use crate::draw::page::Page;
use crate::terminal::canvas::{Canvas, Rect};
use crate::terminal::style::Style;

pub const PREVIEW_WIDTH: i32 = 34;
const SHOWN_ROWS: u64 = 9;
const NOTE_ROWS: usize = 5;

pub fn draw_preview(canvas: &mut Canvas, area: Rect, lesson: &Lesson, theme: &Theme, display: &Display) {
    let options = &lesson.options;
    let setup = options.setup.clone().unwrap_or_default();

    let mut goal = Goal::default();
    goal.outline = options.goal.as_ref().and_then(|goal| goal.outline.clone());
    let mut state = State::default();
    state.width =
        options.overrides.as_ref().and_then(|overrides| overrides.width).unwrap_or(Grid::LARGEST.columns as u64);
    state.height = SHOWN_ROWS;
    state.board = setup.board;
    state.goal = Some(goal);
    // A game that is over has no walls that warn, however full these few rows are.
    state.status = Status::Over;

    let left = area.centred(Grid::of(&state).well_width(), 0).x;
    let field = draw_field(canvas, left, area.y + 1, &state, theme, display);

    let mut page = Page::new(theme);
    let pieces: Vec<String> = setup.queue.chars().map(String::from).collect();
    page.text(&pieces.join(" "), Style::BOLD).blank();
    page.footnote(options.note.as_deref().unwrap_or_default(), area.width, NOTE_ROWS, Style::PLAIN);
    page.draw_in(canvas, Rect { y: field.bottom(), height: page.height() as i32, ..area });
}
