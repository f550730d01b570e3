//! Why a text is no position.

use crate::formats::fumen::FumenError;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum PositionError {
    #[error(transparent)]
    Fumen(#[from] FumenError),
    #[error("there is no page {page}; the position has {}", count_pages(*pages))]
    NoPage { page: u64, pages: usize },
    #[error("the text is empty; expected a fumen, or rows such as `XXXX____XX`")]
    Empty,
    #[error("line {line} of the position, {text}, is neither a fumen nor a row such as `XXXX____XX`")]
    NoRow { line: usize, text: String },
    #[error("line {line} of the position has {cells} cells; a row has 4 to 10")]
    Width { line: usize, cells: usize },
    #[error("line {line} of the position has {cells} cells, and its longest row has {width}; make them equal")]
    Uneven { line: usize, cells: usize, width: usize },
    #[error("the position has more than {0} rows")]
    TooManyRows(usize),
}

fn count_pages(pages: usize) -> String {
    if pages == 1 { "only page 1".into() } else { format!("pages 1 to {pages}") }
}
