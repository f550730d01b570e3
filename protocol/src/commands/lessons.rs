//! The commands that find puzzles and drills. `new_game` starts them.

use super::struct_macro::{all_optional, command_structs};

all_optional! {
    /// Lists the lessons, with how often each has been solved.
    pub struct Lessons {
        /// Count only what this player has solved.
        pub player: Option<String>,
    }

    /// Forgets which lessons have been solved.
    pub struct ResetLessons {
        /// Forget only what this player has solved.
        pub player: Option<String>,
    }
}

command_structs! {
    /// Makes a drill of a picture of pieces.
    pub struct ReadOutline {
        /// A fumen, a link with one in it, or rows of text.
        pub text: String,
        /// The page of the fumen to start from. The first is 1, and is the default.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub page: Option<u64>,
    }
}

impl ReadOutline {
    /// Reads `text` from its first page.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), page: None }
    }
}
