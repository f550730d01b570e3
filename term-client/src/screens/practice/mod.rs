//! What a player has for practising: positions from text, the editor, the solver's help, and links to share.
//!
//! `tools` lists the keys for all this, and acts on those that need no screen of their own.

mod brush;
mod clear_hint;
mod editor;
mod loading;
mod pieces_prompt;
mod sharing;
mod tools;

pub use clear_hint::ClearHint;
pub use editor::edit;
pub use loading::{paste_into_game, plan_for_paste, plan_position};
pub use sharing::{copy_link, copy_position};
pub use tools::{seed_to_start_anew, tell_why_not, tools_for, use_tool};
