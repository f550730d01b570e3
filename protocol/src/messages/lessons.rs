//! The list of puzzles and drills.

use super::struct_macro::message_structs;
use crate::commands::NewGame;

message_structs! {
    /// The reply to `lessons`.
    pub struct Lessons {
        /// All of them, in the order in which to take them.
        pub lessons: Vec<Lesson>,
        /// Why the progress, or some of it, is missing.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub warning: Option<String>,
    }

    /// A puzzle or an opener drill.
    pub struct Lesson {
        /// What `new_game` takes as its `lesson`.
        pub name: String,
        /// The heading under which it stands.
        pub chapter: String,
        /// How often it has been solved.
        pub solved: u64,
        /// Its game, with the title, the note and the position to show.
        pub options: NewGame,
        /// For a puzzle, the same game with a solution as the outline to build.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub answer: Option<NewGame>,
    }
}
