//! The built-in bot, without its stdio.

#[path = "../../../../engine-server/src/bot/evaluate.rs"]
mod evaluate;
#[path = "../../../../engine-server/src/bot/features.rs"]
mod features;
#[path = "../../../../engine-server/src/bot/player.rs"]
pub mod player;
#[path = "../../../../engine-server/src/bot/position.rs"]
mod position;
#[path = "../../../../engine-server/src/bot/search.rs"]
pub mod search;
