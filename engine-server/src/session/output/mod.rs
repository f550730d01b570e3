//! What peers are shown. Everything here is a function of a game, and changes nothing.

mod delivery;
mod events;
mod feed;
mod finesse;
mod list;
mod placements;
mod size;
mod state;
mod stats;

pub use delivery::{Broadcast, OUTPUT_LIMIT, Output};
pub use feed::Feed;
pub use finesse::show_keys;
pub use list::{ListedGame, games_message};
pub use placements::{MoveDetails, describe_placements, list_placements, placement_message};
pub use size::{LARGE_MESSAGE_BYTES, rough_size};
pub use state::{allowed_actions, game_state};
pub use stats::add_to_totals;
