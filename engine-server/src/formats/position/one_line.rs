//! A text of one line, which need not be a row: people also paste queues, and by mistake words.

use minoline_protocol::codec::MAX_QUEUE;
use minoline_protocol::messages::Position;
use minoline_protocol::text::quoted;
use minoline_protocol::types::{Board, Kind};

use super::comments::without_comments;
use super::error::PositionError;
use super::read::{of_one_page, read};
use super::rows::DRAWN_EMPTY;
use crate::formats::fumen::{self, FumenError, is_foreign};

/// Does as `read` does for a text that is not known to be a board.
pub fn read_board_or_queue(text: &str, page: Option<u64>) -> Result<Position, PositionError> {
    if !matches!(fumen::decode(text), Err(FumenError::NotFound)) {
        return read(text, page);
    }
    let bare_text = without_comments(text);
    let Some(line) = only_line(&bare_text) else { return read(text, page) };
    if !has_spaces_for_cells(line)
        && let Some(queue) = piece_letters(line)
    {
        return from_queue(queue, page.unwrap_or(1));
    }

    // A field file of solution-finder may end after the line with its number.
    let is_field_file = line.trim().parse::<u8>().is_ok() && text.contains(['\r', '\n']);
    if is_words(line) && !is_field_file {
        return Err(PositionError::Words(quoted(line.trim())));
    }
    read(text, page)
}

fn only_line(text: &str) -> Option<&str> {
    let mut lines = text.split(['\r', '\n']).filter(|line| !line.trim().is_empty());
    let first = lines.next()?;
    if lines.next().is_none() { Some(first) } else { None }
}

/// Single spaces may group a queue or part words, unless they make the line just as wide as the field.
fn has_spaces_for_cells(line: &str) -> bool {
    let cells = line.chars().count();
    let has_gap = line.contains("  ") || (line.contains(' ') && cells == fumen::WIDTH);
    has_gap && cells <= fumen::WIDTH && !line.contains(',')
}

fn piece_letters(line: &str) -> Option<String> {
    let mut letters = String::new();
    for mark in line.chars().filter(|&mark| mark != ',' && !mark.is_whitespace()) {
        letters.push(Kind::from_letter(mark)?.letter());
    }
    if letters.is_empty() { None } else { Some(letters) }
}

/// Words have a foreign letter among other letters, or nothing that only a row would have.
fn is_words(line: &str) -> bool {
    if let Some(foreign) = line.chars().find(|&mark| is_foreign(mark))
        && line.chars().any(|mark| mark.is_alphanumeric() && mark != foreign)
    {
        return true;
    }
    let is_as_wide_as_field = line.chars().count() == fumen::WIDTH;
    !(line.contains(DRAWN_EMPTY) || line.contains(['X', '#', '█', '■']) || line.contains("  ") || is_as_wide_as_field)
}

fn from_queue(queue: String, page: u64) -> Result<Position, PositionError> {
    if page != 1 {
        return Err(PositionError::NoPage { page, pages: 1 });
    }
    if queue.len() > MAX_QUEUE {
        return Err(PositionError::LongQueue(MAX_QUEUE));
    }

    let mut position = of_one_page(Board::default(), fumen::WIDTH);
    position.solve.queue = Some(queue.clone());
    position.setup.queue = queue;
    position.queue_only = true;
    Ok(position)
}
