//! Tests of a match that is played as a series of rounds.

use serde_json::{Value, json};

use crate::support::*;

fn lose_round(engine: &mut Peer, loser: u64) {
    engine.call(json!({"type": "input", "game": 1, "action": "hard_drop", "advance_ms": 500}));
    engine.call(json!({"type": "forfeit", "game": loser}));
}

#[track_caller]
fn assert_standing(engine: &Peer, wins: [u64; 2], is_decided: bool) {
    for (game, wins) in [1, 2].into_iter().zip(wins) {
        assert_eq!(engine.state_of(game)["match"]["wins"], wins);
        assert_eq!(engine.state_of(game)["match"]["decided"], is_decided);
    }
}

#[test]
fn a_series_is_decided_by_its_wins_and_a_rematch_starts_another() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.refused(json!({"type": "new_match", "first_to": 0}), "bad_command");
    engine.call(json!({"type": "new_match", "opponent": "two", "seed": 1, "first_to": 2}));
    assert_eq!(engine.state_of(2)["match"]["first_to"], 2);

    for (loser, wins, is_decided) in [(2, [1, 0], false), (1, [1, 1], false)] {
        lose_round(&mut engine, loser);
        assert_standing(&engine, wins, is_decided);
        engine.call(command("rematch"));
    }
    lose_round(&mut engine, 2);
    assert_standing(&engine, [2, 1], true);
    let totals = &engine.state_of(1)["match"]["totals"];
    assert_eq!(totals["pieces"], 3);
    assert_eq!(totals["time_ms"], 1500);
    assert_eq!(totals["pieces_per_second"], 2.0);
    assert_eq!(engine.state_of(2)["match"]["totals"]["pieces"], 0);

    engine.call(command("rematch"));
    assert_standing(&engine, [0, 0], false);
    assert_eq!(engine.state_of(1)["match"]["totals"]["pieces"], 0);
    assert_eq!(engine.state_of(1)["match"]["round"], 4);
}

#[test]
fn without_first_to_no_series_is_decided() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(json!({"type": "new_match", "opponent": "two"}));
    lose_round(&mut engine, 2);
    assert_standing(&engine, [1, 0], false);
    assert_eq!(engine.state_of(1)["match"]["first_to"], Value::Null);
}

#[test]
fn whoever_joins_takes_the_length_of_the_waiting_series() {
    let home = Home::new();
    let _daemon = home.serve();
    let mut host = home.connect();
    let mut guest = home.connect();
    host.call(json!({"type": "new_match", "or_join": true, "first_to": 3}));
    guest.call(json!({"type": "new_match", "or_join": true, "first_to": 5}));
    assert_eq!(guest.state()["status"], "playing");
    assert_eq!(guest.state()["match"]["first_to"], 3);
}
