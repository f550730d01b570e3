//! Bots that speak the Tetris Bot Protocol: the built-in one, used as an outside frontend would, and a faulty one.

use minoline_protocol::types::Location;
use serde_json::{Value, json};

use super::assertions::list;
use super::commands::command;
use super::home::Home;
use super::peer::Peer;

/// The Tetris Bot Protocol's board always has this many rows.
const BOARD_ROWS: usize = 40;
const EMPTY_ROW: &str = "..........";

pub struct Bot(Peer);

impl Bot {
    pub fn new(home: &Home, level: u8) -> Self {
        Self::of_command(home, &format!("minoline bot --level {level}"))
    }

    pub fn of_command(home: &Home, line: &str) -> Self {
        let mut bot = Peer::spawn(home.command(&format!("exec {line}")));
        assert_eq!(bot.read()["type"], "info");
        assert_eq!(bot.call(command("rules"))["type"], "ready");
        Self(bot)
    }

    /// Returns the bot's best move in a game's state.
    pub fn suggest(&mut self, state: &Value) -> Value {
        self.0.send(&start_message(state));
        self.0.call(command("suggest"))["moves"][0].take()
    }

    /// Returns the keys that play the bot's best move in the engine's current game.
    pub fn path(&mut self, engine: &mut Peer) -> Vec<Value> {
        let placements = engine.call(json!({"type": "placements", "paths": true}));
        let best = self.suggest(engine.state());

        // Two locations can cover the same cells, and the engine lists only one of them.
        let location: Location = serde_json::from_value(best["location"].clone()).unwrap();
        let cells = json!(location.cells());
        for placement in list(&placements["moves"]) {
            if placement["cells"] == cells && placement["spin"] == best["spin"] {
                return list(&placement["path"]).to_vec();
            }
        }
        panic!("the engine does not list the bot's move {best}");
    }

    /// Plays the engine's current game by keys, until its state is as wanted.
    pub fn play_until(&mut self, engine: &mut Peer, is_done: impl Fn(&Value) -> bool) {
        while !is_done(engine.state()) {
            let path = self.path(engine);
            engine.call(json!({"type": "input", "actions": path}));
        }
    }
}

fn start_message(state: &Value) -> Value {
    let mut board = Vec::new();
    for y in 0..BOARD_ROWS {
        let row = state["board"][y.to_string()].as_str().unwrap_or(EMPTY_ROW);
        let cells: Vec<Option<char>> = row.chars().map(|cell| if cell == '.' { None } else { Some(cell) }).collect();
        board.push(cells);
    }

    let mut queue = vec![&state["piece"]["type"]];
    queue.extend(list(&state["next"]));

    // The engine calls the first clear of a run combo 0, and the bot calls it 1.
    let combo = state["combo"].as_u64().map_or(0, |combo| combo + 1);

    json!({
        "type": "start",
        "board": board,
        "queue": queue,
        "hold": state["hold"],
        "combo": combo,
        "back_to_back": state["back_to_back"],
    })
}

/// Writes the shell script `rogue`, a bot that runs `on_suggest` when it is asked for a move.
/// It also starts a child, and writes the child's process id to the file `child`.
pub fn write_rogue_bot(home: &Home, on_suggest: &str) {
    let script = format!(
        r#"
        sleep 1000 > /dev/null 2>&1 &
        echo $! > child
        echo '{{"type":"info","name":"Rogue"}}'
        while read -r line; do
            case $line in
                *'"rules"'*) echo '{{"type":"ready"}}' ;;
                *'"suggest"'*) {on_suggest} ;;
            esac
        done
        "#
    );
    home.write("rogue", script);
}
