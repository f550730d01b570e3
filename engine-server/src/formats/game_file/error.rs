//! A mistake in a game file.

use minoline_protocol::text::printable;

/// A cause may quote the file, so it is cut to this many characters.
const MAX_CAUSE: usize = 400;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct GameFileError {
    /// The first line is 1. A mistake of the whole file is reported there.
    pub line: usize,
    pub cause: String,
}

impl GameFileError {
    pub fn new(line: usize, cause: impl ToString) -> Self {
        let in_one_line = cause.to_string().trim().replace('\n', "; ");
        Self { line, cause: printable(&in_one_line, MAX_CAUSE) }
    }
}

/// Returns the number of the line that holds byte number `offset`.
pub(super) fn line_at(contents: &[u8], offset: usize) -> usize {
    1 + contents.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}
