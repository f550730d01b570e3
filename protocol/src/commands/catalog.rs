//! The commands that give the description of a game.

use super::struct_macro::{all_optional, command_structs};

command_structs! {
    /// Reads a game file.
    pub struct ReadGame {
        /// The contents of the file.
        pub text: String,
    }
}

all_optional! {
    /// Lists the game files in the user's folder.
    pub struct Catalog {}

    /// Asks for the options that start a game like this one again.
    pub struct Describe {}
}

impl ReadGame {
    /// Reads the game file whose contents are `text`.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into() }
    }
}
