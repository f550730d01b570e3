//! Measures how long the built-in bot survives alone, how much it attacks, and how fast it plays.

use serde_json::json;

use crate::measure::time;
use crate::support::{Bot, Home, integer, string};

const PIECE_LIMIT: u64 = 100_000;
const BOT_LEVEL: u8 = 10;

pub fn run(arguments: &[String]) {
    let mut seeds: Vec<u64> = arguments.iter().map(|seed| seed.parse().expect("a seed is a whole number")).collect();
    if seeds.is_empty() {
        seeds.extend(1..=10);
    }
    for seed in seeds {
        play(seed);
    }
}

fn play(seed: u64) {
    let home = Home::new();
    let mut engine = home.engine();
    let mut bot = Bot::new(&home, BOT_LEVEL);
    engine.call(json!({"type": "new_game", "seed": seed, "piece_limit": PIECE_LIMIT, "overrides": {"gravity": false}}));

    let took = time(|| {
        while engine.state()["status"] != "over" {
            let best = bot.suggest(engine.state());
            engine.call(json!({"type": "place", "move": best}));
        }
    });

    let state = engine.state();
    let pieces = integer(&state["pieces"]) as f64;
    let attack = integer(&state["stats"]["attack"]) as f64;
    println!(
        "seed {seed}: {} after {pieces} pieces; {:.3} attack a piece; {:.0} pieces a second",
        string(&state["outcome"]),
        attack / pieces,
        pieces / took.as_secs_f64()
    );
}
