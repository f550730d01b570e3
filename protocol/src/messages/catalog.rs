//! The messages that describe games.

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::struct_macro::message_structs;
use crate::commands::NewGame;

message_structs! {
    /// The reply to `read_game` and `describe`.
    pub struct Description {
        /// The fields of a `new_game` that starts the game.
        pub options: Box<NewGame>,
    }

    /// The reply to `catalog`.
    pub struct Catalog {
        /// The user's game files, in the order of their names.
        pub games: Vec<CatalogEntry>,
        /// Why the list may lack a file.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub warning: Option<String>,
    }

    /// One game file.
    pub struct CatalogEntry {
        /// The name of the file, without `.toml`.
        pub name: String,
        /// The fields of a `new_game` that starts the game. Absent if the file has a mistake.
        #[serde(default, deserialize_with = "options_if_known", skip_serializing_if = "Option::is_none")]
        pub options: Option<NewGame>,
        /// The line and the cause of the mistake.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub error: Option<String>,
    }
}

/// A game with an option that a later engine has added must not make the whole list unreadable.
fn options_if_known<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<NewGame>, D::Error> {
    let options = Value::deserialize(deserializer)?;
    Ok(NewGame::deserialize(options).ok())
}
