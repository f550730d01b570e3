//! Properties of the session, driven by lines on a virtual clock. With `PROPTEST_CASES` set high,
//! these are the fuzzers for commands, saves and replays.

mod damage;
mod rig;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use damage::damage;
use rig::Rig;

const STARTS: &[&str] = &[
    r#"{"type":"new_game","seed":1,"record":true,"handling":{"das_ms":50,"arr_ms":0,"soft_drop_factor":0}}"#,
    r#"{"type":"new_game","seed":2,"record":true,"clock":"realtime","mode":"sprint","level":19,"countdown_ms":300}"#,
    r#"{"type":"new_game","seed":3,"record":true,"rules":"classic","level":18,"mode":"dig"}"#,
    r#"{"type":"new_game","seed":4,"record":true,"rules":"gerbtris","clock":"realtime","mode":"ultra"}"#,
    r#"{"type":"new_game","seed":5,"record":true,"rules":"jetris","mode":"practice","overrides":{"hold":true,"previews":0,"half_turns":true,"ghost":true}}"#,
    r#"{"type":"new_game","seed":6,"record":true,"piece_limit":9,"setup":{"queue":"ITI","hold":"O","board":{"0":"GGG....GGG","1":"G........."}}}"#,
];

const MOVES: &[&str] = &[
    r#"{"type":"input","action":"hard_drop"}"#,
    r#"{"type":"input","actions":["left","left","rotate_cw","soft_drop"]}"#,
    r#"{"type":"input","actions":["right","hold","rotate_180"]}"#,
    r#"{"type":"input","action":"undo"}"#,
    r#"{"type":"input","action":"rotate_cw","advance_ms":400}"#,
    r#"{"type":"press","action":"right"}"#,
    r#"{"type":"release","action":"right"}"#,
    r#"{"type":"press","action":"soft_drop"}"#,
    r#"{"type":"release","action":"soft_drop"}"#,
    r#"{"type":"advance","ms":700}"#,
    r#"{"type":"place","index":3,"placements":true}"#,
    r#"{"type":"place","move":{"location":{"type":"I","orientation":"north","x":4,"y":0},"spin":"none"}}"#,
    r#"{"type":"set_handling","arr_ms":5}"#,
    r#"{"type":"pause"}"#,
    r#"{"type":"resume"}"#,
    r#"{"type":"resume"}"#,
];

const OTHERS: &[&str] = &[
    r#"{"type":"new_match","or_join":true,"record":true,"clock":"realtime"}"#,
    r#"{"type":"new_match","opponent":"b","seed":1,"record":true,"piece_limit":3}"#,
    r#"{"type":"new_match","or_join":true}"#,
    r#"{"type":"join_match","match":1}"#,
    r#"{"type":"rematch"}"#,
    r#"{"type":"forfeit","reason":"no"}"#,
    r#"{"type":"snapshot"}"#,
    r#"{"type":"placements","paths":true,"results":true}"#,
    r#"{"type":"fork","seed":9,"practice":true,"clock":"realtime"}"#,
    r#"{"type":"save"}"#,
    r#"{"type":"close"}"#,
    r#"{"type":"list","notify":true}"#,
    r#"{"type":"watch","game":1}"#,
    r#"{"type":"watch","game":2}"#,
    r#"{"type":"unwatch"}"#,
    r#"{"type":"scores","rules":"modern"}"#,
    r#"{"type":"unfinished"}"#,
    r#"{"type":"verify","score":0}"#,
    r#"{"type":"open_replay","text":"{\"type\":\"new_game\",\"version\":1,\"seed\":1}\n{\"type\":\"advance\",\"ms\":90000}"}"#,
    r#"{"type":"playback","playing":true,"speed":8,"position_ms":500,"pieces":1}"#,
];

/// Plays a game as peer 0, with real time passing between the moves.
fn played(start: &str, moves: &[&str]) -> Rig {
    let mut rig = Rig::new();
    rig.send(0, start);
    for line in moves {
        rig.pass(130);
        rig.send(0, line);
    }
    rig
}

/// The state without what the session adds to a game.
fn essence(mut snapshot: Value) -> Value {
    let state = snapshot["state"].as_object_mut().unwrap();
    state.retain(|field, _| !["clock", "replay", "rank", "best", "playback"].contains(&field.as_str()));
    snapshot["state"].take()
}

fn replay_text(rig: &mut Rig) -> String {
    rig.send(0, r#"{"type":"close"}"#);
    let file = std::fs::read_dir(rig.home.path().join("replays")).unwrap().next().unwrap().unwrap();
    std::fs::read_to_string(file.path()).unwrap()
}

const SNAPSHOT: &str = r#"{"type":"snapshot"}"#;

proptest! {
    #![proptest_config(ProptestConfig { cases: 120, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_line_panics_and_patches_add_up_to_snapshots(
        lines in prop::collection::vec((0..3_usize, select([STARTS, MOVES, OTHERS].concat()), damage(20), 0..400_u64), 0..80),
    ) {
        let mut rig = Rig::new();
        for (who, line, damage, ms) in lines {
            rig.pass(ms);
            if ms % 40 == 0 {
                rig.reconnect(who);
            }
            rig.send(who, damage.apply(line));
        }
        for (who, game) in rig.mirrors.keys().copied().collect::<Vec<_>>() {
            rig.send(who, json!({"type": "snapshot", "game": game}).to_string());
        }
        rig.session.shut_down("the test is over");
        prop_assert_eq!((rig.session.game_count, rig.session.next_wake()), (0, None));
    }

    #[test]
    fn an_error_changes_nothing(start in select(STARTS), line in select([STARTS, MOVES, OTHERS].concat()), damage in damage(1)) {
        let mut rig = played(start, &MOVES[..3]);
        let before = (rig.send(0, SNAPSHOT), rig.send(0, r#"{"type":"save"}"#));
        let line: Vec<_> = damage.apply(line).into_iter().filter(|&byte| byte != b'\n').collect();
        if rig.send(0, line)["type"] == "error" {
            prop_assert_eq!((rig.send(0, SNAPSHOT), rig.send(0, r#"{"type":"save"}"#)), before);
        }
    }

    #[test]
    fn a_loaded_save_has_the_same_future(start in select(STARTS), moves in prop::collection::vec(select(MOVES), 0..30)) {
        let (before, after) = moves.split_at(moves.len() / 2);
        let mut rig = played(start, before);
        let save = rig.send(0, r#"{"type":"save"}"#)["save"].take();
        rig.send(0, r#"{"type":"fork"}"#);
        rig.send(0, r#"{"type":"watch","game":2}"#);
        let mut other = played(&json!({"type": "load", "save": save}).to_string(), after);
        after.iter().for_each(|line| drop(rig.send(0, line)));
        prop_assert_eq!(essence(other.send(0, SNAPSHOT)), essence(rig.send(0, SNAPSHOT)));
    }

    #[test]
    fn a_replay_leads_to_the_same_game_as_commands_and_as_a_playback(start in select(STARTS), moves in prop::collection::vec(select(MOVES), 0..60)) {
        let mut rig = played(start, &moves);
        let end = essence(rig.send(0, SNAPSHOT));
        let text = replay_text(&mut rig);
        for line in text.lines() {
            prop_assert_ne!(&rig.send(1, line)["type"], "error");
        }
        prop_assert_eq!(&essence(rig.send(1, SNAPSHOT)), &end);
        rig.send(2, json!({"type": "open_replay", "text": text}).to_string());
        rig.send(2, r#"{"type":"playback","pieces":2}"#);
        rig.send(2, r#"{"type":"playback","pieces":-1,"playing":true,"speed":3.7}"#);
        (0..60).for_each(|_| rig.pass(300));
        prop_assert_eq!(essence(rig.send(2, SNAPSHOT)), end);
    }

    #[test]
    fn a_damaged_replay_is_refused_or_can_be_shown(start in select(STARTS), moves in prop::collection::vec(select(MOVES), 0..30), at in any::<Index>(), damage in damage(1)) {
        let mut rig = played(start, &moves);
        let mut lines: Vec<_> = replay_text(&mut rig).lines().map(String::from).collect();
        let line = at.get_mut(&mut lines);
        *line = String::from_utf8_lossy(&damage.apply(line)).into();
        let reply = rig.send(1, json!({"type": "open_replay", "text": lines.join("\n")}).to_string());
        prop_assert!(reply["type"] == "snapshot" || reply["code"] == "bad_replay");
        for line in [r#"{"type":"playback","position_ms":1e15}"#, r#"{"type":"playback","pieces":-2,"playing":true}"#, SNAPSHOT] {
            rig.send(1, line);
            rig.pass(500);
        }
    }
}
