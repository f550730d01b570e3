//! What a player has for practising: positions from text, the editor, the engine's help, and links to share.
//!
//! `tools` lists the keys for all this, and acts on those that need no screen of their own.

mod brush;
mod editor;
mod help;
mod loading;
mod pieces_prompt;
mod sharing;
mod tools;

pub use editor::edit;
pub use help::{Help, Subject};
pub use loading::{paste_into_game, plan_for_paste, plan_position};
pub use sharing::{copy_link, copy_position};
pub use tools::{seed_to_start_anew, tell_why_not, tools_for, use_tool};
