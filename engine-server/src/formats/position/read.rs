//! Tells a fumen from rows of text, and makes either the setup of a game and a question for the solver.

use minoline_protocol::codec::FIELD_WIDTHS;
use minoline_protocol::commands::Solve;
use minoline_protocol::messages::{Page, Position};
use minoline_protocol::text::printable;
use minoline_protocol::types::{Board, Cell, Row};

use super::comments::without_comments;
use super::error::PositionError;
use super::finder_options::apply_finder_options;
use super::rows::{Rows, small_number};
use crate::formats::fumen::{self, FumenError};

const MAX_COMMENT: usize = 300;

/// Pages count from 1, and the default is the first. The board may have full rows.
pub fn read(text: &str, page: Option<u64>) -> Result<Position, PositionError> {
    let page = page.unwrap_or(1);
    let mut position = match fumen::decode(text) {
        Ok(pages) => from_fumen(&pages, page, number_in_first_line(text))?,
        Err(FumenError::NotFound) => from_rows(text, page)?,
        Err(error) => return Err(error.into()),
    };
    position.clear_lines = position.solve.height;
    Ok(position)
}

fn number_in_first_line(text: &str) -> Option<u64> {
    without_comments(text).split(['\r', '\n']).find(|line| !line.trim().is_empty()).and_then(small_number)
}

fn from_rows(text: &str, page: u64) -> Result<Position, PositionError> {
    if text.trim_start_matches('\u{feff}').trim().is_empty() {
        return Err(PositionError::Empty);
    }
    let bare_text = without_comments(text);
    if bare_text.trim().is_empty() {
        return Err(PositionError::OnlyComments);
    }
    let rows = Rows::read(&bare_text)?;
    if page != 1 {
        return Err(PositionError::NoPage { page, pages: 1 });
    }

    let mut position = of_one_page(rows.board, rows.width);
    position.solve.height = rows.clear_lines;
    Ok(position)
}

/// Returns the position that has a board and nothing else.
pub(super) fn of_one_page(board: Board, width: usize) -> Position {
    let mut position = Position::default();
    position.solve.board = Some(board.clone());
    position.solve.width = Some(width as u64);
    position.setup.board = board;
    position.width = width as u64;
    position.page = 1;
    position.pages = 1;
    position
}

/// A `height` that stands above the fumen goes before one in its comment.
fn from_fumen(pages: &[Page], number: u64, height: Option<u64>) -> Result<Position, PositionError> {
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

    *position.solve = question_of(from_here, width);
    position.solve.height = height;
    if page.quiz.is_none() {
        position.unsupported = apply_finder_options(&page.comment, &mut position.solve);
    }
    Ok(position)
}

/// A player is dealt the piece of the first page. For the solver it has locked, as it has for solution-finder.
fn question_of(pages: &[Page], width: usize) -> Solve {
    let page = &pages[0];
    let mut solve = Solve::default();
    solve.board = Some(left_part(&with_locked_piece(page), width));
    solve.width = Some(width as u64);

    let (queue, hold) = match fumen::quiz_after(page) {
        Some(quiz) => (quiz.queue, quiz.hold),
        None => (pieces_placed(&pages[1..]), None),
    };
    solve.queue = Some(queue).filter(|queue| !queue.is_empty());
    solve.hold = hold;
    solve
}

/// The rows that the piece fills stay, since they count towards the height.
fn with_locked_piece(page: &Page) -> Board {
    let mut rows = page.board.rows().to_vec();
    rows.resize(fumen::ROWS, Row::EMPTY);
    if let Some(piece) = page.piece.as_ref().filter(|_| page.lock) {
        for [x, y] in piece.cells {
            if (0..fumen::WIDTH as i8).contains(&x) && (0..fumen::ROWS as i8).contains(&y) {
                rows[y as usize].set_cell(x as usize, Cell::Piece(piece.r#type));
            }
        }
    }
    rows.into_iter().collect()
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
