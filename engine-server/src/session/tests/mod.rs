//! Properties of the session, driven by lines on a virtual clock. With `PROPTEST_CASES` set high,
//! these are the fuzzers for commands, saves and replays.

use std::collections::HashMap;
use std::time::Duration;

use minoline_protocol::merge_patch;
use minoline_protocol::wire::Requests;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use super::{PeerId, Session, save};
use crate::Config;

struct Bench {
    session: Session,
    peers: [PeerId; 3],
    now: Duration,
    /// What each peer holds of each game: the last `seq`, and the state as patched.
    mirrors: HashMap<(usize, u64), (u64, Value)>,
    home: tempfile::TempDir,
}

impl Bench {
    fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut session = Session::new(&Config::new(home.path().into()), None);
        let peers = [(); 3].map(|()| session.connect(true));
        let mut bench = Self { session, peers, now: Duration::ZERO, mirrors: HashMap::new(), home };
        (0..3).for_each(|who| assert_eq!(bench.read(who).len(), 1));
        bench
    }

    /// Checks that every delta follows on, and that every snapshot is what the deltas led to.
    fn read(&mut self, who: usize) -> Vec<Value> {
        self.session.fan_out();
        let bytes = self.session.outbox(self.peers[who]).to_vec();
        self.session.sent(self.peers[who], bytes.len());
        let messages: Vec<Value> =
            serde_json::Deserializer::from_slice(&bytes).into_iter().map(Result::unwrap).collect();
        for message in &messages {
            let (key, seq) = ((who, message["game"].as_u64().unwrap_or(0)), message["seq"].as_u64().unwrap_or(0));
            if message["type"] == "snapshot" {
                assert!(!has_null(&message["state"]), "{message}");
                let old = self.mirrors.insert(key, (seq, message["state"].clone()));
                assert!(old.is_none_or(|(old_seq, state)| old_seq != seq || state == message["state"]), "{message}");
            } else if message["type"] == "delta" {
                let (last, state) = self.mirrors.get_mut(&key).unwrap();
                assert_eq!(std::mem::replace(last, seq) + 1, seq);
                merge_patch(state, &message["patch"]);
            }
        }
        messages
    }

    /// Returns the last reply, after checking that each command had exactly one.
    fn send(&mut self, who: usize, line: impl AsRef<[u8]>) -> Value {
        let mut requests = Requests::default();
        requests.lines.push(line.as_ref());
        requests.lines.end();
        let mut reply = Value::Null;
        while let Some(received) = requests.next_request() {
            self.session.handle(self.peers[who], received);
            let mut replies: Vec<_> = self.read(who).into_iter().filter(|message| message["push"] != true).collect();
            assert_eq!(replies.len(), 1);
            reply = replies.remove(0);
            (0..3).for_each(|other| assert!(self.read(other).iter().all(|message| message["push"] == true)));
        }
        reply
    }

    fn pass(&mut self, ms: u64) {
        self.now += Duration::from_millis(ms);
        self.session.set_time(self.now);
        self.session.run_timers();
    }

    fn reconnect(&mut self, who: usize) {
        self.session.disconnect(self.peers[who]);
        self.peers[who] = self.session.connect(true);
        self.mirrors.retain(|key, _| key.0 != who);
        self.read(who);
    }
}

fn has_null(value: &Value) -> bool {
    match value {
        Value::Object(fields) => fields.values().any(has_null),
        Value::Array(items) => items.iter().any(has_null),
        other => other.is_null(),
    }
}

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

#[derive(Clone, Debug)]
enum Damage {
    None,
    Value(Index, Value),
    Byte(Index, u8),
}

fn damage(weight_of_none: u32) -> impl Strategy<Value = Damage> {
    let edges = json!([
        0,
        1,
        -1,
        2,
        9,
        15,
        19,
        39,
        40,
        127,
        -128,
        255,
        65535,
        1e12,
        3e15,
        (1_u64 << 53) - 1,
        u64::MAX,
        i64::MIN,
        0.5
    ]);
    let shapes = json!([null, true, false, "", "I", "west", "classic", "versus", "GGGGGGGGGG", "\u{1b}[2J", [], {}]);
    let values: Vec<Value> = [edges, shapes].into_iter().flat_map(|list| list.as_array().unwrap().clone()).collect();
    prop_oneof![
        weight_of_none => Just(Damage::None),
        4 => (any::<Index>(), select(values)).prop_map(|(at, value)| Damage::Value(at, value)),
        1 => (any::<Index>(), any::<u8>()).prop_map(|(at, byte)| Damage::Byte(at, byte)),
    ]
}

fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Object(fields) => fields.values_mut().flat_map(leaves).collect(),
        Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

impl Damage {
    fn apply(&self, line: &str) -> Vec<u8> {
        let mut bytes = line.as_bytes().to_vec();
        match self {
            Self::None => {}
            Self::Byte(at, byte) => *at.get_mut(&mut bytes) = *byte,
            Self::Value(at, new) => {
                let mut json = serde_json::from_str(line).unwrap();
                **at.get_mut(&mut leaves(&mut json)) = new.clone();
                bytes = json.to_string().into();
            }
        }
        bytes
    }
}

/// Plays a game as peer 0, with real time passing between the moves.
fn played(start: &str, moves: &[&str]) -> Bench {
    let mut bench = Bench::new();
    bench.send(0, start);
    for line in moves {
        bench.pass(130);
        bench.send(0, line);
    }
    bench
}

/// The state without what the session adds to a game.
fn essence(mut snapshot: Value) -> Value {
    let state = snapshot["state"].as_object_mut().unwrap();
    state.retain(|field, _| !["clock", "replay", "rank", "best", "playback"].contains(&field.as_str()));
    snapshot["state"].take()
}

fn replay_text(bench: &mut Bench) -> String {
    bench.send(0, r#"{"type":"close"}"#);
    let file = std::fs::read_dir(bench.home.path().join("replays")).unwrap().next().unwrap().unwrap();
    std::fs::read_to_string(file.path()).unwrap()
}

const SNAPSHOT: &str = r#"{"type":"snapshot"}"#;

#[test]
fn forgeries_that_once_got_through_are_refused() {
    for (place, value) in [("/game/phase/countdown/left", json!(0)), ("/player", json!("\u{1b}"))] {
        let mut bench = played(r#"{"type":"new_game","countdown_ms":1000}"#, &[r#"{"type":"pause"}"#]);
        let mut save = bench.send(0, r#"{"type":"save"}"#)["save"].take();
        *save.pointer_mut(place).unwrap() = value;
        assert_eq!(bench.send(0, json!({"type": "load", "save": save::forge(save)}).to_string())["code"], "bad_save");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 120, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_line_panics_and_patches_add_up_to_snapshots(
        lines in prop::collection::vec((0..3_usize, select([STARTS, MOVES, OTHERS].concat()), damage(20), 0..400_u64), 0..80),
    ) {
        let mut bench = Bench::new();
        for (who, line, damage, ms) in lines {
            bench.pass(ms);
            if ms % 40 == 0 {
                bench.reconnect(who);
            }
            bench.send(who, damage.apply(line));
        }
        for (who, game) in bench.mirrors.keys().copied().collect::<Vec<_>>() {
            bench.send(who, json!({"type": "snapshot", "game": game}).to_string());
        }
        bench.session.shut_down("the test is over");
        prop_assert_eq!((bench.session.game_count, bench.session.next_wake()), (0, None));
    }

    #[test]
    fn an_error_changes_nothing(start in select(STARTS), line in select([STARTS, MOVES, OTHERS].concat()), damage in damage(1)) {
        let mut bench = played(start, &MOVES[..3]);
        let before = (bench.send(0, SNAPSHOT), bench.send(0, r#"{"type":"save"}"#));
        let line: Vec<_> = damage.apply(line).into_iter().filter(|&byte| byte != b'\n').collect();
        if bench.send(0, line)["type"] == "error" {
            prop_assert_eq!((bench.send(0, SNAPSHOT), bench.send(0, r#"{"type":"save"}"#)), before);
        }
    }

    #[test]
    fn a_loaded_save_has_the_same_future(start in select(STARTS), moves in prop::collection::vec(select(MOVES), 0..30)) {
        let (before, after) = moves.split_at(moves.len() / 2);
        let mut bench = played(start, before);
        let save = bench.send(0, r#"{"type":"save"}"#)["save"].take();
        bench.send(0, r#"{"type":"fork"}"#);
        bench.send(0, r#"{"type":"watch","game":2}"#);
        let mut other = played(&json!({"type": "load", "save": save}).to_string(), after);
        after.iter().for_each(|line| drop(bench.send(0, line)));
        prop_assert_eq!(essence(other.send(0, SNAPSHOT)), essence(bench.send(0, SNAPSHOT)));
    }

    #[test]
    fn a_forged_save_is_refused_or_playable(start in select(STARTS), moves in prop::collection::vec(select(MOVES), 0..12), damages in prop::collection::vec(damage(1), 1..4)) {
        let mut bench = played(start, &moves);
        let mut save = bench.send(0, r#"{"type":"save"}"#)["save"].take();
        for damage in damages {
            save = serde_json::from_slice(&damage.apply(&save.to_string())).unwrap_or(save);
        }
        let reply = bench.send(1, json!({"type": "load", "save": save::forge(save)}).to_string());
        prop_assert!(reply["type"] == "snapshot" || reply["code"] == "bad_save");
        for line in moves.iter().chain(MOVES).chain(&[r#"{"type":"placements","paths":true,"results":true}"#, r#"{"type":"advance","ms":1e11}"#]) {
            bench.send(1, line);
        }
    }

    #[test]
    fn a_replay_leads_to_the_same_game_as_commands_and_as_a_playback(start in select(STARTS), moves in prop::collection::vec(select(MOVES), 0..60)) {
        let mut bench = played(start, &moves);
        let end = essence(bench.send(0, SNAPSHOT));
        let text = replay_text(&mut bench);
        for line in text.lines() {
            prop_assert_ne!(&bench.send(1, line)["type"], "error");
        }
        prop_assert_eq!(&essence(bench.send(1, SNAPSHOT)), &end);
        bench.send(2, json!({"type": "open_replay", "text": text}).to_string());
        bench.send(2, r#"{"type":"playback","pieces":2}"#);
        bench.send(2, r#"{"type":"playback","pieces":-1,"playing":true,"speed":3.7}"#);
        (0..60).for_each(|_| bench.pass(300));
        prop_assert_eq!(essence(bench.send(2, SNAPSHOT)), end);
    }

    #[test]
    fn a_damaged_replay_is_refused_or_can_be_shown(start in select(STARTS), moves in prop::collection::vec(select(MOVES), 0..30), at in any::<Index>(), damage in damage(1)) {
        let mut bench = played(start, &moves);
        let mut lines: Vec<_> = replay_text(&mut bench).lines().map(String::from).collect();
        let line = at.get_mut(&mut lines);
        *line = String::from_utf8_lossy(&damage.apply(line)).into();
        let reply = bench.send(1, json!({"type": "open_replay", "text": lines.join("\n")}).to_string());
        prop_assert!(reply["type"] == "snapshot" || reply["code"] == "bad_replay");
        for line in [r#"{"type":"playback","position_ms":1e15}"#, r#"{"type":"playback","pieces":-2,"playing":true}"#, SNAPSHOT] {
            bench.send(1, line);
            bench.pass(500);
        }
    }
}
