//! Measures the commands on records, and the end of a game, in a folder of many games.

use serde_json::json;

use crate::measure::{Samples, milliseconds, time};
use crate::support::{Home, command, ranked_game, top_out};

const MANY_GAMES: u64 = 100_000;
const FEW_GAMES: u64 = 10;
/// The first games have scores, which fills the lists of their four modes.
const SCORES: u64 = 400;
const RUNS: usize = 11;
const ENDINGS: usize = 101;

pub fn run() {
    let many = home_with(MANY_GAMES);
    let taking_in = time(|| many.run("minoline scores"));
    let megabytes = many.path("records.sqlite").metadata().unwrap().len() as f64 / 1e6;
    println!("{MANY_GAMES} games are taken in in {:.1} s, and take {megabytes:.0} MB", taking_in.as_secs_f64());

    let through_engine = |kind| format!("echo '{}' | minoline engine", command(kind));
    let lines =
        ["minoline stats".into(), "minoline scores".into(), through_engine("replays"), through_engine("unfinished")];
    for line in lines.iter().chain([&"minoline stats --csv".into()]) {
        let mut times = Samples::default();
        for _ in 0..RUNS {
            times.push(milliseconds(time(|| many.run(line))));
        }
        println!("{line}: {:.0} ms", times.median());
    }

    let few = home_with(FEW_GAMES);
    let mut turns = [(FEW_GAMES, few.engine(), Samples::default()), (MANY_GAMES, many.engine(), Samples::default())];
    for seed in 0..ENDINGS {
        for (_, engine, times) in &mut turns {
            engine.call(ranked_game(seed as u64));
            times.push(milliseconds(time(|| engine.call(top_out()))));
        }
    }
    for (games, _, times) in turns {
        println!("ending a ranked game after {games} others: {:.2} ms", times.median());
    }
}

/// Returns a folder as the second release would have left it, with a replay for each game.
fn home_with(games: u64) -> Home {
    let home = Home::new();
    let mut history = String::new();
    let mut scores = Vec::new();
    for game in 0..games {
        let mode = ["sprint", "endless", "ultra", "dig"][game as usize % 4];
        let name = format!("{}0102-030405-modern-{mode}-{game}", 2000 + game / 4000);
        let line = json!({
            "version": 1, "date": format!("{}-01-02T03:04:05+01:00", 2000 + game / 4000), "player": "tester",
            "rules": "modern", "mode": mode, "length": (mode == "sprint").then_some(40), "outcome": "goal",
            "score": 9000 + game % 977, "lines": 40, "level": 1, "pieces": 102, "time_ms": 60_000 + game % 9973,
            "keys": 350, "finesse_faults": game % 13, "attack": 20, "max_combo": 3, "splits_ms": [], "replay": name,
        });
        history.push_str(&format!("{line}\n"));
        if game < SCORES {
            scores.push(line);
        }

        let first_line = json!({"type": "new_game", "version": 1, "seed": game, "mode": mode});
        let claim = json!({"type": "verify", "outcome": "forfeit"});
        home.write(&format!("replays/{name}.jsonl"), format!("{first_line}\n{}\n{claim}\n", command("forfeit")));
    }
    home.write("history.jsonl", history);
    home.write("scores.json", json!({"version": 1, "scores": scores}).to_string());
    home
}
