//! Tells a fumen from rows of text, and makes either the setup of a game.

use minoline_protocol::codec::FIELD_WIDTHS;
use minoline_protocol::messages::{Page, Position};
use minoline_protocol::text::printable;
use minoline_protocol::types::{Board, Cell, Row};

use super::error::PositionError;
use super::rows::Rows;
use crate::formats::fumen::{self, FumenError};

const MAX_COMMENT: usize = 300;

/// Pages count from 1, and the default is the first. The board may have full rows.
pub fn read(text: &str, page: Option<u64>) -> Result<Position, PositionError> {
    let page = page.unwrap_or(1);
    match fumen::decode(text) {
        Ok(pages) => from_fumen(&pages, page),
        Err(FumenError::NotFound) => from_rows(text, page),
        Err(error) => Err(error.into()),
    }
}

fn from_rows(text: &str, page: u64) -> Result<Position, PositionError> {
    if text.trim().is_empty() {
        return Err(PositionError::Empty);
    }
    let rows = Rows::read(text)?;
    if page != 1 {
        return Err(PositionError::NoPage { page, pages: 1 });
    }

    let mut position = Position::default();
    position.setup.board = rows.board;
    position.width = rows.width as u64;
    position.page = 1;
    position.pages = 1;
    position.clear_lines = rows.clear_lines;
    Ok(position)
}

fn from_fumen(pages: &[Page], number: u64) -> Result<Position, PositionError> {
    if !(1..=pages.len() as u64).contains(&number) {
        return Err(PositionError::NoPage { page: number, pages: pages.len() });
    }
    let from_here = &pages[number as usize - 1..];
    let page = &from_here[0];

    let mut position = Position::default();
    let width = width_beside_wall(&page.board);
    position.setup.board = left_part(&page.board, width);
    match &page.quiz {
        Some(quiz) => {
            position.setup.queue = quiz.queue.clone();
            position.setup.hold = quiz.hold;
        }
        None => position.setup.queue = pieces_placed(from_here),
    }
    position.width = width as u64;
    position.page = number;
    position.pages = pages.len() as u64;
    position.comment = one_line(&fumen::text_beside_quiz(&page.comment));
    Ok(position)
}

/// A wall of garbage up the whole right side stands for a narrower field.
fn width_beside_wall(board: &Board) -> usize {
    let is_wall = |x| (0..fumen::ROWS).all(|y| board.cell(x, y) == Cell::Garbage);
    let mut width = fumen::WIDTH;
    while width > *FIELD_WIDTHS.start() as usize && is_wall(width - 1) {
        width -= 1;
    }
    if is_wall(width - 1) { fumen::WIDTH } else { width }
}

fn left_part(board: &Board, width: usize) -> Board {
    let mut rows = Vec::new();
    for wide in board.rows() {
        let mut row = Row::empty(width);
        for x in 0..width {
            row.set_cell(x, wide.cell(x));
        }
        rows.push(row);
    }
    rows.into_iter().collect()
}

/// Without a quiz the player is dealt the pieces that the pages place, and so can follow them.
fn pieces_placed(pages: &[Page]) -> String {
    let mut letters = String::new();
    for page in pages {
        if let Some(piece) = &page.piece
            && page.lock
        {
            letters.push(piece.r#type.letter());
        }
    }
    letters
}

fn one_line(comment: &str) -> Option<String> {
    let words: Vec<&str> = comment.split_whitespace().collect();
    if words.is_empty() { None } else { Some(printable(&words.join(" "), MAX_COMMENT)) }
}
