//! Measures the solver through the protocol: shares of known setups, and single clears from an empty field.

use minoline_protocol::types::Kind;
use serde_json::{Value, json};

use crate::measure::{Samples, milliseconds, time};
use crate::support::{Home, Peer, list, string};

/// Each has its rows from the top, and how many of the queues `*p7` can clear it.
const SETUPS: [(&str, u64); 2] = [
    (".......GGG ........GG GG....GGGG GG.....GGG", 4374),
    ("GG........ GG........ GGG......G GGGGGGG..G GGGGGG...G GGGGGGG.GG", 5038),
];
const RUNS: usize = 11;
const QUEUES: u64 = 1000;
/// A clear of four rows takes ten pieces, and the hold lets it choose from eleven.
const QUEUE_LENGTH: usize = 11;

pub fn run() {
    let home = Home::new();
    let mut engine = home.engine();
    for (rows, solved) in SETUPS {
        measure_share(&mut engine, rows, solved);
    }
    measure_clears(&mut engine, "from the start of a bag", |_| 0);
    measure_clears(&mut engine, "from anywhere in a bag", |seed| seed as usize % Kind::ALL.len());
}

fn measure_share(engine: &mut Peer, rows: &str, solved: u64) {
    let board: Value = rows.split(' ').rev().enumerate().map(|(y, row)| (y.to_string(), row)).collect();
    let command = json!({"type": "solve", "board": board, "queue": "*p7", "no_half_turns": true, "solutions": 0});
    let mut times = Samples::default();
    for _ in 0..RUNS {
        times.push(milliseconds(time(|| assert_eq!(engine.call(command.clone())["solved"], solved))));
    }
    println!("{solved} of 5040: {:.1} ms", times.median());
}

/// `skipped` says for each seed how many of the game's first pieces are left out.
fn measure_clears(engine: &mut Peer, name: &str, skipped: fn(u64) -> usize) {
    let mut times = Samples::default();
    let mut solved = 0;
    for seed in 0..QUEUES {
        engine.call(json!({"type": "new_game", "seed": seed, "overrides": {"previews": 28}}));
        let dealt = [&engine.state()["piece"]["type"]].into_iter().chain(list(&engine.state()["next"]));
        let queue: String = dealt.skip(skipped(seed)).take(QUEUE_LENGTH).map(string).collect();

        let command = json!({"type": "solve", "board": {}, "queue": queue, "height": 4});
        times.push(milliseconds(time(|| solved += list(&engine.call(command)["solutions"]).len())));
    }
    let (mean, median, longest) = (times.mean(), times.median(), times.max());
    println!(
        "four rows {name}: {solved} of {QUEUES} solved; mean {mean:.2}, median {median:.2}, longest {longest:.1} ms"
    );
}
