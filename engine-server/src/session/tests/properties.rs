//! What holds whatever the peers send.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::damage::{Damage, damage};
use super::descriptions::{described, starts};
use super::lines::{MOVES, OTHERS, SAVE, SNAPSHOT, STARTS};
use super::rig::{PEERS, Rig};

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

/// The state in a snapshot, without what a room adds to a game.
fn game_alone(mut snapshot: Value) -> Value {
    let state = snapshot["state"].as_object_mut().unwrap();
    for field in ["clock", "replay", "rank", "best", "playback"] {
        state.remove(field);
    }
    snapshot["state"].take()
}

fn close_and_read_replay(rig: &mut Rig) -> String {
    rig.send(0, r#"{"type":"close"}"#);
    rig.replay_on_disk()
}

fn any_line() -> impl Strategy<Value = &'static str> {
    select([STARTS, MOVES, OTHERS].concat())
}

fn moves(at_most: usize) -> impl Strategy<Value = Vec<&'static str>> {
    vec(select(MOVES), 0..at_most)
}

/// Something that happens to a session whose disk is slow and whose peers come, stall and go.
#[derive(Clone, Debug)]
enum Happening {
    Line(usize, &'static str, Damage),
    TimePasses(u64),
    JobFinishes,
    LongInput(usize),
    SliceIsDone,
    Reconnects(usize),
    Congested(usize),
    Drained(usize),
}

fn happening() -> impl Strategy<Value = Happening> {
    prop_oneof![
        30 => (0..PEERS, any_line(), damage(20)).prop_map(|(who, line, damage)| Happening::Line(who, line, damage)),
        15 => (0..800_u64).prop_map(Happening::TimePasses),
        10 => Just(Happening::JobFinishes),
        2 => (0..PEERS).prop_map(Happening::LongInput),
        6 => Just(Happening::SliceIsDone),
        1 => (0..PEERS).prop_map(Happening::Reconnects),
        2 => (0..PEERS).prop_map(Happening::Congested),
        2 => (0..PEERS).prop_map(Happening::Drained),
    ]
}

/// A driver passes a command on only if its peer has read on and has had its last reply. Returns how many were passed on.
fn offer(rig: &mut Rig, who: usize, line: &[u8]) -> usize {
    drain(rig, who);
    usize::from(!rig.session.awaits_reply(rig.peer(who)) && rig.send_without_waiting(who, line))
}

fn drain(rig: &mut Rig, who: usize) {
    rig.session.handle_drained(rig.peer(who));
    rig.poll();
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 120,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_command_has_one_reply_and_patches_add_up_to_snapshots(happenings in vec(happening(), 0..200)) {
        let mut rig = Rig::new();
        rig.is_disk_slow = true;
        rig.is_loop_busy = true;
        let mut replies_owed = [0; PEERS];
        for happening in happenings {
            match happening {
                Happening::Line(who, line, damage) => replies_owed[who] += offer(&mut rig, who, &damage.apply(line)),
                Happening::LongInput(who) => {
                    let line = json!({"type": "input", "actions": vec!["rotate_cw"; 500]}).to_string();
                    replies_owed[who] += offer(&mut rig, who, line.as_bytes());
                }
                Happening::SliceIsDone => rig.do_one_slice(),
                Happening::TimePasses(ms) => rig.pass(ms),
                Happening::JobFinishes => _ = rig.finish_one_job(),
                Happening::Reconnects(who) => {
                    rig.reconnect(who);
                    replies_owed[who] = 0;
                }
                Happening::Congested(who) => rig.session.handle_congested(rig.peer(who)),
                Happening::Drained(who) => drain(&mut rig, who),
            }
        }

        rig.is_disk_slow = false;
        rig.is_loop_busy = false;
        rig.poll();
        for (who, owed) in replies_owed.into_iter().enumerate() {
            drain(&mut rig, who);
            prop_assert_eq!(rig.read_replies(who).len(), owed);
        }
        for who in 0..PEERS {
            for game in rig.known_games(who) {
                rig.send(who, json!({"type": "snapshot", "game": game}).to_string());
            }
        }
        rig.shut_down();
        prop_assert!(rig.session.has_shut_down());
        prop_assert_eq!(rig.session.poll_deadline(), None);
        prop_assert_eq!(rig.budget.used(), 0);
    }

    #[test]
    fn an_error_changes_nothing(start in select(STARTS), line in any_line(), damage in damage(1)) {
        let mut rig = played(start, &MOVES[..3]);
        let before = (rig.send(0, SNAPSHOT), rig.send(0, SAVE));
        let mut line = damage.apply(line);
        line.retain(|&byte| byte != b'\n');
        if rig.send(0, line)["type"] == "error" {
            prop_assert_eq!((rig.send(0, SNAPSHOT), rig.send(0, SAVE)), before);
        }
    }

    #[test]
    fn a_loaded_save_has_the_same_future(start in starts(), moves in moves(30)) {
        let (before, after) = moves.split_at(moves.len() / 2);
        let mut original = played(&start, before);
        let save = original.send(0, SAVE)["save"].take();

        // A fork goes on with a manual clock, as the loaded game does. Watching makes it the current game.
        original.send(0, r#"{"type":"fork"}"#);
        original.send(0, r#"{"type":"watch","game":2}"#);
        for line in after {
            original.send(0, line);
        }
        let mut loaded = played(&json!({"type": "load", "save": save}).to_string(), after);
        prop_assert_eq!(game_alone(loaded.send(0, SNAPSHOT)), game_alone(original.send(0, SNAPSHOT)));
    }

    #[test]
    fn a_replay_leads_to_the_same_game_as_commands_and_as_a_playback(start in starts(), moves in moves(60)) {
        let mut rig = played(&start, &moves);
        let end = game_alone(rig.send(0, SNAPSHOT));
        let text = close_and_read_replay(&mut rig);

        for line in text.lines() {
            prop_assert_ne!(&rig.send(1, line)["type"], "error");
        }
        prop_assert_eq!(&game_alone(rig.send(1, SNAPSHOT)), &end);

        rig.send(2, json!({"type": "open_replay", "text": text}).to_string());
        rig.send(2, r#"{"type":"playback","pieces":2}"#);
        rig.send(2, r#"{"type":"playback","pieces":-1,"playing":true,"speed":3.7}"#);
        for _ in 0..60 {
            rig.pass(300);
        }
        prop_assert_eq!(game_alone(rig.send(2, SNAPSHOT)), end);
    }

    #[test]
    fn in_any_game_it_does_not_matter_how_time_is_split(start in described(), moves in moves(8), parts in 1..40_u64) {
        let advance = |ms: u64| json!({"type": "advance", "ms": ms}).to_string();
        let mut whole = played(&start.to_string(), &moves);
        whole.send(0, advance(parts * 97));

        let mut split = played(&start.to_string(), &moves);
        for _ in 0..parts {
            split.send(0, advance(97));
        }
        prop_assert_eq!(&split.send(0, SAVE)["save"], &whole.send(0, SAVE)["save"]);
    }

    #[test]
    fn in_any_game_undo_takes_back_all_that_a_piece_did(mut start in described(), places in vec(0..9_u64, 1..8)) {
        start["overrides"]["undo"] = true.into();
        start["relaxed"] = true.into();
        let mut rig = played(&start.to_string(), &[]);

        for index in places {
            let before = game_alone(rig.send(0, SNAPSHOT));
            let place = json!({"type": "place", "index": index}).to_string();
            rig.send(0, &place);
            let after = game_alone(rig.send(0, SNAPSHOT));
            if after["pieces"] == before["pieces"] || after["won"] == true {
                break;
            }

            rig.send(0, r#"{"type":"input","action":"undo"}"#);
            prop_assert_eq!(game_alone(rig.send(0, SNAPSHOT)), before);
            rig.send(0, &place);
            prop_assert_eq!(game_alone(rig.send(0, SNAPSHOT)), after);
        }
    }

    #[test]
    fn a_copy_of_any_game_can_be_saved_and_loaded(start in described(), moves in moves(12), practice in any::<bool>()) {
        let mut rig = played(&start.to_string(), &moves);
        let fork = json!({"type": "fork", "practice": practice, "seed": if moves.len() % 2 == 0 { Some(5) } else { None }});
        let copy = game_alone(rig.send(0, fork.to_string()));

        let save = rig.send(0, r#"{"type":"save","game":2}"#)["save"].take();
        let loaded = rig.send(1, json!({"type": "load", "save": save}).to_string());
        prop_assert_eq!(&loaded["type"], "snapshot", "{}", loaded);
        prop_assert_eq!(game_alone(loaded), copy);
    }

    #[test]
    fn a_damaged_replay_is_refused_or_can_be_shown(
        start in select(STARTS),
        moves in moves(30),
        damaged_line in any::<Index>(),
        damage in damage(1),
    ) {
        let mut rig = played(start, &moves);
        let mut lines: Vec<_> = close_and_read_replay(&mut rig).lines().map(String::from).collect();
        let line = damaged_line.get_mut(&mut lines);
        *line = String::from_utf8_lossy(&damage.apply(line)).into();

        let reply = rig.send(1, json!({"type": "open_replay", "text": lines.join("\n")}).to_string());
        prop_assert!(reply["type"] == "snapshot" || reply["code"] == "bad_replay");
        rig.send(1, r#"{"type":"playback","position_ms":1e15}"#);
        rig.send(1, r#"{"type":"playback","pieces":-2,"playing":true}"#);
        rig.pass(500);
        rig.send(1, SNAPSHOT);
    }
}
