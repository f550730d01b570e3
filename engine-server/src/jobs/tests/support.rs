//! The games and the stored replays that these tests start from.

use std::fs;
use std::path::Path;

use minoline_protocol::commands::{Input, NewGame, NewMatch};
use minoline_protocol::types::{Action, Clock};

pub const UNFINISHED_REPLAY: &str = "{\"type\":\"new_game\",\"version\":1,\"seed\":1}\n";

pub fn ranked_game() -> NewGame {
    let mut new_game = NewGame::default();
    new_game.clock = Clock::Realtime;
    new_game.seed = Some(1);
    new_game.record = true;
    new_game
}

pub fn recorded_match() -> NewMatch {
    let mut new_match = NewMatch::default();
    new_match.opponent = Some("other".into());
    new_match.seed = Some(1);
    new_match.record = true;
    new_match
}

pub fn top_out() -> Input {
    Input::taps([Action::HardDrop; 40])
}

pub fn write_replay(data_dir: &Path, name: &str, text: &str) {
    fs::create_dir_all(data_dir.join("replays")).unwrap();
    fs::write(data_dir.join(format!("replays/{name}.jsonl")), text).unwrap();
}
