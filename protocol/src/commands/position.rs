//! The commands that read, write and change positions.

use super::struct_macro::{all_optional, command_structs};

command_structs! {
    /// Reads every page of a fumen.
    pub struct DecodeFumen {
        /// A fumen of version 115 or 110, or any text with one in it, such as a link.
        pub text: String,
    }

    /// Reads a position, as the `setup` of a game.
    pub struct ReadPosition {
        /// A fumen, any text with one in it, or rows of text with the top row first.
        pub text: String,
        /// The page of a fumen, from 1. The default is the first.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub page: Option<u64>,
    }
}

all_optional! {
    /// Writes the position that a game shows as a fumen.
    pub struct EncodeFumen {}
}

impl DecodeFumen {
    /// Reads the fumen in `text`.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into() }
    }
}

impl ReadPosition {
    /// Reads the rows in `text`, or the first page of the fumen in it.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), page: None }
    }
}
