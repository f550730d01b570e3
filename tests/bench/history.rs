//! Measures `minoline stats` on a long history.

use serde_json::json;

use crate::measure::{Samples, milliseconds, time};
use crate::support::Home;

const GAMES: u64 = 100_000;
const RUNS: usize = 11;

pub fn run() {
    let home = Home::new();
    let mut lines = String::new();
    for game in 0..GAMES {
        let mode = ["sprint", "marathon", "ultra", "dig"][game as usize % 4];
        let line = json!({
            "version": 1, "date": format!("{}-01-02T03:04:05+01:00", 2000 + game / 4000), "player": "tester",
            "rules": "modern", "mode": mode, "outcome": "goal", "score": 9000 + game % 977, "lines": 40,
            "pieces": 102, "time_ms": 60_000 + game % 9973, "keys": 350, "finesse_faults": game % 13, "attack": 20,
            "max_combo": 3, "replay": format!("20260102-030405-modern-{mode}-{game}"),
        });
        lines.push_str(&format!("{line}\n"));
    }
    println!("{GAMES} games take {:.0} MB", lines.len() as f64 / 1e6);
    home.write("history.jsonl", lines);

    for line in ["minoline stats", "minoline stats --csv"] {
        let mut times = Samples::default();
        for _ in 0..RUNS {
            times.push(milliseconds(time(|| home.run(line))));
        }
        println!("{line}: {:.0} ms", times.median());
    }
}
