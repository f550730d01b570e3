//! Why a text is no position.

use std::fmt;

use crate::formats::fumen::FumenError;

/// Where a row stands in the text. Both numbers count from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub line: usize,
    /// This is there if the line holds several rows.
    pub row: Option<usize>,
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (self.row, self.line) {
            (None, line) => write!(formatter, "line {line}"),
            (Some(row), 1) => write!(formatter, "row {row}"),
            (Some(row), line) => write!(formatter, "row {row} in line {line}"),
        }
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum PositionError {
    #[error(transparent)]
    Fumen(#[from] FumenError),
    #[error("there is no page {page}; the position has {}", count_pages(*pages))]
    NoPage { page: u64, pages: usize },
    #[error("the text is empty; expected a fumen, or rows such as `XXXX____XX`")]
    Empty,
    #[error("the text has only comments, which start with `#`; expected a fumen, or rows such as `XXXX____XX`")]
    OnlyComments,
    #[error("the rows draw no empty cell, and {0} would fill one; draw the empty cells with `.` or `_`")]
    UnknownMark(String),
    #[error("{place} of the position, {text}, is neither a fumen nor a row such as `XXXX____XX`")]
    NoRow { place: Place, text: String },
    #[error("{place} of the position has {cells} cells; a row has 4 to 10")]
    Width { place: Place, cells: usize },
    #[error("{place} of the position has {cells} cells, and its longest row has {width}; make them equal")]
    Uneven { place: Place, cells: usize, width: usize },
    #[error("{0} is no fumen, no row such as `XXXX____XX`, and no queue such as `TIOSZJL`")]
    Words(String),
    #[error("the queue has more than {0} pieces")]
    LongQueue(usize),
    #[error("the position has more than {0} rows")]
    TooManyRows(usize),
}

fn count_pages(pages: usize) -> String {
    if pages == 1 { "only page 1".into() } else { format!("pages 1 to {pages}") }
}
