//! `minoline bot` as an outside frontend would use it.

use minoline_protocol::wire::Location;
use serde_json::{Value, json};

use super::{Home, Peer, command};

pub struct Bot(Peer);

impl Bot {
    pub fn new(home: &Home, level: u8) -> Self {
        let mut bot = Peer::spawn(home.command(&format!("exec minoline bot --level {level}")));
        assert_eq!(bot.read()["type"], "info");
        assert_eq!(bot.call(command("rules"))["type"], "ready");
        Self(bot)
    }

    /// Its best move in a game's state.
    pub fn suggest(&mut self, state: &Value) -> Value {
        let row = |y: u8| state["board"][y.to_string()].as_str().unwrap_or("..........");
        let board: Vec<Vec<_>> =
            (0..40).map(|y| row(y).chars().map(|cell| (cell != '.').then_some(cell)).collect()).collect();
        let queue: Vec<_> = [&state["piece"]["type"]].into_iter().chain(state["next"].as_array().unwrap()).collect();
        let (hold, combo) = (&state["hold"], state["combo"].as_u64().map_or(0, |combo| combo + 1));
        let start = json!({"type": "start", "board": board, "queue": queue, "hold": hold, "combo": combo, "back_to_back": state["back_to_back"]});
        self.0.write(format!("{start}\n"));
        self.0.call(command("suggest"))["moves"][0].take()
    }

    /// The keys that play its best move.
    pub fn path(&mut self, engine: &mut Peer) -> Vec<Value> {
        let moves = engine.call(json!({"type": "placements", "paths": true}))["moves"].take();
        let best = self.suggest(engine.state());
        let cells = json!(serde_json::from_value::<Location>(best["location"].clone()).unwrap().cells());
        let is_best = |found: &&Value| found["cells"] == cells && found["spin"] == best["spin"];
        moves.as_array().unwrap().iter().find(is_best).unwrap()["path"].as_array().unwrap().clone()
    }

    pub fn play_keys(&mut self, engine: &mut Peer, is_done: impl Fn(&Value) -> bool) {
        while !is_done(engine.state()) {
            let path = self.path(engine);
            engine.call(json!({"type": "input", "actions": path}));
        }
    }
}
