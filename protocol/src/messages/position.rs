//! The messages that hold positions and fumens.

use super::struct_macro::message_structs;
use crate::commands::{Setup, Solve};
use crate::types::{Board, GameId, Kind, Piece};

message_structs! {
    /// The pages of a fumen.
    pub struct Pages {
        /// There is at least one.
        pub pages: Vec<Page>,
    }

    /// One page of a fumen.
    pub struct Page {
        /// The cells before the page's piece is placed. Rows can be full.
        pub board: Board,
        /// The piece that the page shows.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub piece: Option<Piece>,
        /// The page's text as its author wrote it, which can be empty. A quiz is a part of it.
        pub comment: String,
        /// The pieces that the comment deals, as they stand on this page.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub quiz: Option<Quiz>,
        /// The row that waits under the floor, unless it is empty.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub garbage: Option<String>,
        /// Whether the piece locks and full rows clear before the next page.
        pub lock: bool,
        /// Whether the `garbage` row then rises into the board.
        pub rise: bool,
        /// Whether the board is then mirrored.
        pub mirror: bool,
    }

    /// The pieces that a fumen deals.
    pub struct Quiz {
        /// Letters. The first is the piece in play.
        pub queue: String,
        /// The piece in hold.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub hold: Option<Kind>,
    }

    /// A game's position as a fumen.
    pub struct Fumen {
        /// The game's number.
        pub game: GameId,
        /// A fumen of version 115, with one page.
        pub text: String,
        /// The address at which a browser shows it.
        pub link: String,
        /// Present if the fumen could not hold the whole board.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub warning: Option<String>,
    }

    /// A position that was read from text.
    pub struct Position {
        /// The board, and the pieces if the text names them. Rows can be full.
        pub setup: Setup,
        /// Whether the text is a queue alone, which says nothing of the board, its width or the hold.
        pub queue_only: bool,
        /// The columns of the field.
        pub width: u64,
        /// The page that was read, from 1.
        pub page: u64,
        /// How many pages the text has. Rows of text are one.
        pub pages: u64,
        /// The page's comment without its quiz, as one line with no control character.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub comment: Option<String>,
        /// The lines to clear: the number on the first line of a field file, or in the page's comment.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub clear_lines: Option<u64>,
        /// The fields of the `solve` that the text asks for. It lacks a `queue` if the text names none.
        pub solve: Box<Solve>,
        /// An option of solution-finder in the page's comment, in quotes, that `solve` cannot follow.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub unsupported: Option<String>,
    }
}
