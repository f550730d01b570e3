//! Measures how long a viewer waits for an hour's replay to open, and for a seek in it.

use serde_json::json;

use crate::measure::{Samples, milliseconds, time};
use crate::support::{Bot, Home, Peer, advance, command, integer, string};

const HOUR_MS: i64 = 3_600_000;
const MS_FOR_A_PIECE: u64 = 500;
const SEEKS: i64 = 500;
/// Steps of this length, wrapped round at the hour, scatter the seeks over the whole replay.
const SEEK_STRIDE_MS: i64 = 1_234_567;

pub fn run() {
    let home = Home::new();
    let mut engine = home.engine();
    let name = record_an_hour(&home, &mut engine);
    let bytes = home.path(&format!("replays/{name}.jsonl")).metadata().unwrap().len();

    let opening = time(|| engine.call(json!({"type": "open_replay", "replay": name})));
    println!("an hour's replay has {bytes} bytes, and opens in {:.0} ms", milliseconds(opening));

    let mut seeks = Samples::default();
    for number in 1..=SEEKS {
        let seek = json!({"type": "playback", "position_ms": number * SEEK_STRIDE_MS % HOUR_MS});
        seeks.push(milliseconds(time(|| engine.call(seek))));
    }
    println!("a seek: median {:.2} ms, longest {:.2} ms", seeks.median(), seeks.max());
}

/// Lets the bot press and release each key, as a person would. Returns the name of the replay.
fn record_an_hour(home: &Home, engine: &mut Peer) -> String {
    let mut bot = Bot::new(home, 5);
    engine.call(json!({"type": "new_game", "seed": 1, "record": true, "overrides": {"gravity": false}}));
    while integer(&engine.state()["time_ms"]) < HOUR_MS {
        let path = bot.path(engine);
        for action in &path {
            engine.call(json!({"type": "press", "action": action}));
            engine.call(json!({"type": "release", "action": action}));
            engine.call(advance(MS_FOR_A_PIECE / path.len() as u64));
        }
    }

    let name = string(&engine.state()["replay"]).to_owned();
    engine.call(command("close"));
    name
}
