//! Past the budget the peer that asks gets `limit`, and the others go on.

use serde_json::{Value, json};

use super::rig::Rig;
use crate::budget::Budget;
use crate::store::Disk;

const BUDGET_BYTES: usize = 1 << 20;
const NEW_GAME: &str = r#"{"type":"new_game","seed":1}"#;
const HARD_DROP: &str = r#"{"type":"input","action":"hard_drop"}"#;

fn small_rig() -> Rig {
    Rig::with_settings(|settings| settings.budget = Budget::new(BUDGET_BYTES))
}

/// Sends `line` until it is refused for the limit, and returns how often it was not.
fn until_limit(rig: &mut Rig, who: usize, line: &str) -> usize {
    (0..10_000).position(|_| rig.send(who, line)["code"] == "limit").expect("the limit never came")
}

fn open_replay(steps: usize) -> String {
    let lines = [json!({"type": "new_game", "version": 1, "seed": 1}), lefts(steps)];
    json!({"type": "open_replay", "text": lines.map(|line| line.to_string()).join("\n")}).to_string()
}

fn lefts(count: usize) -> Value {
    json!({"type": "input", "actions": vec!["left"; count]})
}

#[test]
fn games_fill_the_budget_and_give_it_back() {
    let mut rig = small_rig();
    rig.send(1, r#"{"type":"new_game","seed":1,"record":true}"#);
    assert!(until_limit(&mut rig, 0, NEW_GAME) > 100);
    assert_eq!(rig.send(1, HARD_DROP)["patch"]["pieces"], 1);

    rig.reconnect(0);
    rig.reconnect(1);
    assert_eq!(rig.budget.used(), 0);
}

#[test]
fn a_replay_that_does_not_fit_is_refused_and_leaves_room_for_games() {
    let mut rig = small_rig();
    assert_eq!(rig.send(0, open_replay(100_000))["code"], "limit");
    assert_eq!(rig.budget.used(), 0);

    assert_eq!(rig.send(0, open_replay(8000))["type"], "snapshot");
    assert_eq!(rig.send(1, open_replay(8000))["code"], "limit");
    assert!(until_limit(&mut rig, 2, NEW_GAME) > 30);

    rig.reconnect(0);
    rig.reconnect(2);
    assert_eq!(rig.budget.used(), 0);
}

#[test]
fn undo_history_counts() {
    let mut rig = small_rig();
    let practice = json!({"type": "new_game", "mode": "practice", "setup": {"queue": "I".repeat(9000)}}).to_string();
    let mut games = 0;
    while rig.send(0, &practice)["type"] == "snapshot" {
        games += 1;
        for _ in 0..8 {
            rig.send(0, HARD_DROP);
        }
    }
    assert!((5..15).contains(&games), "{games}");
    assert!(rig.budget.used() < BUDGET_BYTES + BUDGET_BYTES / 10);
}

#[test]
fn a_recording_that_cannot_be_written_counts() {
    let mut rig = small_rig();
    rig.use_disk(Disk::with_hook(|_, _| Err(std::io::ErrorKind::StorageFull.into())));
    rig.send(0, r#"{"type":"new_match","opponent":"other","record":true}"#);
    assert!(until_limit(&mut rig, 0, &lefts(10).to_string()) > 1000);
    assert_eq!(rig.send(0, r#"{"type":"close"}"#)["type"], "ok");
    assert_eq!(rig.budget.used(), 0);
    assert!(std::mem::take(&mut rig.log)[0].contains("the replay is not being saved"));
}

#[test]
fn a_long_command_or_a_long_list_is_refused_when_memory_is_short() {
    let mut rig = Rig::with_settings(|settings| settings.budget = Budget::new(4 * BUDGET_BYTES));
    rig.send(1, NEW_GAME);
    until_limit(&mut rig, 0, NEW_GAME);
    assert_eq!(rig.send(1, lefts(1000).to_string())["code"], "limit");
    assert_eq!(rig.send(1, r#"{"type":"list"}"#)["code"], "limit");
    assert_eq!(rig.send(1, lefts(3).to_string())["patch"]["piece"]["x"], 1);
}
