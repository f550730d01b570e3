//! Games of a bot in which some moves are replaced by plainly bad ones.

use serde_json::{Value, json};

use super::assertions::{integer, list};
use super::bot::Bot;
use super::commands::{advance, command};
use super::peer::Peer;

/// Returns the move of the current game that leaves the most holes, and does not lose.
pub fn worst_placement(engine: &mut Peer) -> Value {
    let placements = engine.call(json!({"type": "placements", "results": true}));
    let surviving = list(&placements["moves"]).iter().filter(|placement| placement["result"]["tops_out"] == false);
    surviving.max_by_key(|placement| integer(&placement["result"]["holes"])).unwrap().clone()
}

/// Lets `bot` play up to `pieces` of the current game, which needs a manual clock, and then ends it. The pieces whose
/// numbers are in `blunders` go to the worst place. Returns the name of the replay.
pub fn play_with_blunders(engine: &mut Peer, bot: &mut Bot, pieces: i64, blunders: &[i64]) -> Value {
    for number in 1..=pieces {
        if engine.state()["status"] != "playing" {
            return engine.state()["replay"].clone();
        }
        let chosen = if blunders.contains(&number) { worst_placement(engine) } else { bot.suggest(engine.state()) };
        engine.call(advance(10));
        engine.call(json!({"type": "place", "move": chosen}));
    }
    if engine.state()["status"] == "playing" {
        engine.call(command("forfeit"));
    }
    engine.state()["replay"].clone()
}
