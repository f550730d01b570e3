//! A board in a game file: rows of text or a fumen, read as any position is.

use minoline_protocol::commands::Setup;
use minoline_protocol::types::{Board, Cell};

use super::error::GameFileError;
use crate::formats::position::{self, Place, PositionError};

/// The string that holds a board.
pub struct Source<'a> {
    pub text: &'a str,
    /// The string as it stands in the file, with its quotes.
    pub written: &'a str,
    /// The line in which it starts.
    pub line: usize,
    pub may_have_full_rows: bool,
}

pub fn read(source: &Source) -> Result<Setup, GameFileError> {
    if source.text.trim().is_empty() {
        return Ok(Setup::default());
    }
    let setup = position::read(source.text, None).map_err(|error| source.mistake(error))?.setup;

    if !source.may_have_full_rows
        && let Some(y) = first_full_row(&setup.board)
    {
        let cause = "the board has a full row, which would already have cleared; leave a cell of it empty";
        return Err(GameFileError::new(source.line_of_row(y), cause));
    }
    Ok(setup)
}

fn first_full_row(board: &Board) -> Option<usize> {
    board.rows().iter().position(|row| row.cells().all(|cell| cell != Cell::Empty))
}

impl Source<'_> {
    fn mistake(&self, error: PositionError) -> GameFileError {
        let row_at = |place: Place| place.row.map_or("this row".into(), |row| format!("row {row} of this line"));
        let (place, cause) = match error {
            PositionError::NoRow { place, text } => {
                (place, format!("{text} is neither a fumen nor a row such as `GGGG....GG`"))
            }
            PositionError::Width { place, cells } => {
                (place, format!("{} has {cells} cells; a row has 4 to 10", row_at(place)))
            }
            PositionError::Uneven { place, cells, width } => {
                (place, format!("{} has {cells} cells, and the longest has {width}; make them equal", row_at(place)))
            }
            other => return GameFileError::new(self.line, other),
        };
        GameFileError::new(self.line_in_file(place.line), cause)
    }

    /// Rows count from the bottom. A fumen has no line for each, and gets the one in which it starts.
    fn line_of_row(&self, y: usize) -> usize {
        let bare_text = position::without_comments(self.text);
        let lines: Vec<&str> = bare_text.lines().collect();
        let mut rows_upwards = (0..lines.len()).rev().filter(|&index| !lines[index].trim().is_empty());
        self.line_in_file(rows_upwards.nth(y).unwrap_or(0) + 1)
    }

    fn line_in_file(&self, line_in_text: usize) -> usize {
        // TOML leaves out a line end that follows the opening quotes.
        let starts_below = self.written.trim_start_matches(['"', '\'']).starts_with(['\r', '\n']);
        let lines_down = line_in_text.saturating_sub(1) + usize::from(starts_below);
        // A line end that is written as `\n` begins no line of the file.
        self.line + lines_down.min(self.written.matches('\n').count())
    }
}
