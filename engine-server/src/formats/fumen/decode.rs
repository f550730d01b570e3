//! Reads a fumen page by page. Each page starts from what the last one leaves.

use minoline_protocol::messages::Page;
use minoline_protocol::types::{Location, Piece};

use super::action::{self, Action};
use super::comment;
use super::digits::Reader;
use super::error::{FumenError, MAX_BYTES_OF_ALL_COMMENTS, MAX_PAGES, MAX_TEXT_BYTES, PageError};
use super::field::Field;
use super::find::find;
use super::quiz::Quiz;

/// Reads the first fumen in `text` that is in no comment. It has at least one page.
pub fn decode(text: &str) -> Result<Vec<Page>, FumenError> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(FumenError::TooLong);
    }
    let found = find(text)?;
    let mut reader = Reader::new(&found.digits);
    let mut decoder = Decoder { rows: found.rows, ..Decoder::default() };
    let mut pages = Vec::new();
    let mut bytes_of_comments = 0;

    loop {
        let is_whole = !pages.is_empty() && decoder.pages_without_field == 0;
        let is_at_gap = found.gaps.binary_search(&reader.position).is_ok();
        if is_whole && reader.is_at_end() {
            return Ok(pages);
        }
        let page = match decoder.read_page(&mut reader) {
            Ok(page) => page,
            // What follows the gap is no page, but the words after the fumen.
            Err(_) if is_whole && is_at_gap => return Ok(pages),
            Err(error) => return Err(error.in_page(pages.len() + 1)),
        };

        bytes_of_comments += page.comment.len();
        if bytes_of_comments > MAX_BYTES_OF_ALL_COMMENTS {
            return Err(FumenError::TooManyComments);
        }
        if pages.len() == MAX_PAGES {
            return Err(FumenError::TooManyPages);
        }
        pages.push(page);
    }
}

#[derive(Default)]
struct Decoder {
    rows: usize,
    field: Field,
    comment: String,
    /// This many of the coming pages change no cell, and so leave their field out.
    pages_without_field: usize,
}

impl Decoder {
    fn read_page(&mut self, reader: &mut Reader) -> Result<Page, PageError> {
        if self.pages_without_field > 0 {
            self.pages_without_field -= 1;
        } else if !self.field.read_changes(reader, self.rows)? {
            self.pages_without_field = reader.number(1)?;
        }
        let action = action::read(reader, self.rows)?;
        if action.has_comment {
            self.comment = comment::read(reader)?;
        }
        let quiz = Quiz::read(&self.comment);

        let mut page = Page::default();
        page.board = self.field.board();
        page.piece = action.piece.map(piece_at);
        page.comment = self.comment.clone();
        page.quiz = quiz.as_ref().map(Quiz::to_message);
        page.garbage = self.field.garbage().map(|row| row.to_string());
        page.lock = action.lock;
        page.rise = action.rise;
        page.mirror = action.mirror;

        if action.lock {
            self.lock(&action);
        }
        if let Some(mut quiz) = quiz {
            if let Some(piece) = action.piece.filter(|_| action.lock) {
                quiz.play(piece.r#type);
            }
            self.comment = quiz.into_comment();
        }
        Ok(page)
    }

    fn lock(&mut self, action: &Action) {
        if let Some(piece) = action.piece {
            self.field.place(piece);
        }
        self.field.clear_full_rows();
        if action.rise {
            self.field.raise_garbage();
        }
        if action.mirror {
            self.field.mirror();
        }
    }
}

fn piece_at(location: Location) -> Piece {
    let mut piece = Piece::default();
    piece.r#type = location.r#type;
    piece.orientation = location.orientation;
    piece.x = location.x;
    piece.y = location.y;
    piece.cells = location.cells();
    piece
}
