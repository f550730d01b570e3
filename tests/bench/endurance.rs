//! Long games.

use serde_json::json;

use crate::support::{Bot, Home, Peer, command};
use crate::{median, quantile, resident_kib, seconds};

/// The bot plays a recorded hour at two pieces a second, key by key, while a client draws it.
pub fn hour() {
    let home = Home::new();
    let mut engine = Peer::spawn(home.command("exec minoline engine --socket")).greeted();
    engine.call(json!({"type": "new_game", "seed": 1, "record": true, "overrides": {"gravity": false}}));
    let mut client = home.terminal("exec minoline watch");
    let pids = [engine.process.as_ref().unwrap().0.id(), client.see("NEXT").process.0.id()];
    let mut bot = Bot::new(&home, 5);
    for minute in 1..=60 {
        while engine.state()["time_ms"].as_u64() < Some(minute * 60_000) {
            let path = bot.path(&mut engine);
            for action in &path {
                engine.call(json!({"type": "press", "action": action}));
                engine.call(json!({"type": "release", "action": action}));
                engine.call(json!({"type": "advance", "ms": 500 / path.len()}));
            }
            client.see(&format!(" {} ", engine.state()["score"])).output.clear();
        }
        if [1, 10, 30, 60].contains(&minute) {
            let [engine, client] = pids.map(resident_kib);
            println!("minute {minute}: engine {engine} KiB, client {client} KiB");
        }
    }
    let name = engine.state()["replay"].clone();
    engine.call(command("close"));
    let opening = seconds(|| drop(engine.call(json!({"type": "open_replay", "replay": name}))));
    let seek = |number: u64| {
        seconds(|| drop(engine.call(json!({"type": "playback", "position_ms": number * 1_234_567 % 3_600_000})))) * 1e3
    };
    let seeks: Vec<_> = (1..=500).map(seek).collect();
    let (size, longest) = (home.run("cat replays/* | wc -c"), quantile(seeks.clone(), 1.0));
    println!(
        "its replay: {} bytes, opens in {:.0} ms; a seek takes {:.2} ms, at most {longest:.2}",
        size.trim(),
        opening * 1e3,
        median(seeks)
    );
}

pub fn survival(seeds: &[String]) {
    let seeds = if seeds.is_empty() {
        (1..=10).collect()
    } else {
        seeds.iter().map(|seed| seed.parse().unwrap()).collect::<Vec<u64>>()
    };
    let home = Home::new();
    let (mut engine, mut bot) = (home.engine(), Bot::new(&home, 10));
    for seed in seeds {
        engine.call(json!({"type": "new_game", "seed": seed, "piece_limit": 100_000, "overrides": {"gravity": false}}));
        let took = seconds(|| {
            while engine.state()["status"] != "over" {
                let best = bot.suggest(engine.state());
                engine.call(json!({"type": "place", "move": best}));
            }
        });
        let state = engine.state();
        let (pieces, attack) = (state["pieces"].as_f64().unwrap(), state["stats"]["attack"].as_f64().unwrap());
        println!(
            "seed {seed}: {} after {pieces} pieces; {:.3} attack a piece; {:.0} pieces a second",
            state["outcome"],
            attack / pieces,
            pieces / took
        );
    }
}
