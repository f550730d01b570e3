//! A board as rows of text, the top row first.
//!
//! Where empty cells are drawn, as by `.` or `_`, the rows say how wide the field is, and spaces around them
//! are layout, or part two rows. Where only spaces stand for empty cells the field is ten wide, since editors
//! trim the ends of lines.

use std::ops::RangeInclusive;

use minoline_protocol::text::{is_control, quoted};
use minoline_protocol::types::{Board, Cell, Row};

use super::error::{Place, PositionError};
use crate::formats::fumen::is_foreign;

pub(super) const WIDTHS: RangeInclusive<usize> = 4..=10;
const MAX_ROWS: usize = 40;
pub(super) const DRAWN_EMPTY: [char; 5] = ['.', '_', '·', '□', '＿'];
/// Like a piece's letter, these surely stand for a filled cell.
const DRAWN_FILLED: [char; 6] = ['X', 'x', '#', '*', '█', '■'];

pub struct Rows {
    pub board: Board,
    pub width: usize,
    /// A field file of solution-finder has this number on its first line.
    pub clear_lines: Option<u64>,
}

/// The text of one row, and where it stands.
struct Line<'a> {
    place: Place,
    text: &'a str,
}

impl Rows {
    /// The text must have no comments.
    pub fn read(text: &str) -> Result<Self, PositionError> {
        let mut lines = split_into_rows(text)?;
        let clear_lines = lines.first().and_then(|line| small_number(line.text));
        if clear_lines.is_some() {
            lines.remove(0);
        }
        if lines.len() > MAX_ROWS {
            return Err(PositionError::TooManyRows(MAX_ROWS));
        }
        for line in &lines {
            line.check_marks()?;
        }

        let mut width = *WIDTHS.end();
        let draws_empty_cells = lines.iter().any(Line::draws_empty_cells);
        if draws_empty_cells {
            remove_indent(&mut lines);
            width = lines.iter().map(Line::cells).max().unwrap_or(width).min(width);
        } else {
            check_for_unknown_empty_cells(&lines)?;
        }

        let mut rows = Vec::new();
        for line in &lines {
            rows.push(line.to_row(width, draws_empty_cells)?);
        }
        Ok(Self { board: rows.into_iter().rev().collect(), width, clear_lines })
    }
}

/// Leaves out blank lines, and the fences of a block of code in a chat.
fn split_into_rows(text: &str) -> Result<Vec<Line<'_>>, PositionError> {
    let text = text.trim_start_matches('\u{feff}');
    // A terminal pastes line ends as bare carriage returns.
    let line_end = if text.contains('\n') { '\n' } else { '\r' };

    let mut lines = Vec::new();
    for (index, text) in text.split(line_end).enumerate() {
        let line = Line { place: Place { line: index + 1, row: None }, text: text.trim_end() };
        if line.holds_several_rows() {
            // Words are blamed as the whole line that they are.
            for (row, text) in (1..).zip(text.split_whitespace()) {
                let part = Line { place: Place { row: Some(row), ..line.place }, text };
                part.check_marks().map_err(|_| line.no_row())?;
                lines.push(part);
            }
        } else if !line.text.is_empty() && !line.text.starts_with("```") {
            lines.push(line);
        }
        // One more line may be the number of solution-finder.
        if lines.len() > MAX_ROWS + 1 {
            return Err(PositionError::TooManyRows(MAX_ROWS));
        }
    }
    Ok(lines)
}

/// Reads a line that has just a number of rows.
pub(super) fn small_number(line: &str) -> Option<u64> {
    let text = line.trim();
    if text.len() <= 2 { text.parse().ok() } else { None }
}

/// In rows such as `XXXX----XX`, the odd mark was most likely meant as an empty cell.
fn check_for_unknown_empty_cells(lines: &[Line]) -> Result<(), PositionError> {
    let mut marks = lines.iter().flat_map(|line| line.text.chars());
    if marks.clone().any(char::is_whitespace) {
        return Ok(());
    }
    match marks.find(|&mark| !is_surely_filled(mark)) {
        Some(mark) => Err(PositionError::UnknownMark(quoted(&mark.to_string()))),
        None => Ok(()),
    }
}

fn remove_indent(lines: &mut [Line]) {
    let indent_of = |line: &Line| line.text.len() - line.text.trim_start_matches([' ', '\t']).len();
    let indent = lines.iter().map(indent_of).min().unwrap_or(0);
    for line in lines {
        line.text = &line.text[indent..];
    }
}

impl Line<'_> {
    fn cells(&self) -> usize {
        self.text.chars().count()
    }

    fn draws_empty_cells(&self) -> bool {
        self.text.contains(DRAWN_EMPTY)
    }

    /// On a command line it is easier to put spaces between the rows than line ends.
    fn holds_several_rows(&self) -> bool {
        self.draws_empty_cells() && self.text.split_whitespace().count() > 1
    }

    fn check_marks(&self) -> Result<(), PositionError> {
        if has_words(self.text) || self.text.trim_start().contains(is_control) {
            return Err(self.no_row());
        }
        Ok(())
    }

    fn no_row(&self) -> PositionError {
        PositionError::NoRow { place: self.place, text: quoted(self.text) }
    }

    fn to_row(&self, width: usize, must_be_whole: bool) -> Result<Row, PositionError> {
        let (place, cells) = (self.place, self.cells());
        if cells > *WIDTHS.end() || width < *WIDTHS.start() {
            return Err(PositionError::Width { place, cells });
        }
        if cells < width && must_be_whole {
            return Err(PositionError::Uneven { place, cells, width });
        }
        // A tab can indent all rows, but nobody knows how many cells it stands for.
        if self.text.contains('\t') {
            return Err(self.no_row());
        }

        let letters: String = self.text.chars().map(|mark| cell_of(mark).letter()).collect();
        format!("{letters:.<width$}").parse().map_err(|_| PositionError::Width { place, cells })
    }
}

/// Any mark fills a cell, but a text with several that are foreign letters or digits is words or numbers.
pub(super) fn has_words(text: &str) -> bool {
    let mut foreign = text.chars().filter(|&mark| is_foreign(mark));
    let first = foreign.next();
    foreign.any(|mark| Some(mark) != first)
}

pub(super) fn is_surely_filled(mark: char) -> bool {
    DRAWN_FILLED.contains(&mark) || Cell::from_letter(mark).is_some_and(|cell| cell != Cell::Empty)
}

fn cell_of(mark: char) -> Cell {
    if mark.is_whitespace() || DRAWN_EMPTY.contains(&mark) {
        return Cell::Empty;
    }
    Cell::from_letter(mark).unwrap_or(Cell::Garbage)
}
