//! What happens to a peer that does not read.

use super::rig::{Rig, types};

const HARD_DROP: &str = r#"{"type":"input","action":"hard_drop"}"#;

/// Peer 1 watches the game of peer 0, and has missed two locks.
fn watcher_behind() -> Rig {
    let mut rig = Rig::new();
    rig.send(0, r#"{"type":"new_game"}"#);
    rig.send(1, r#"{"type":"watch","game":1}"#);
    rig.session.handle_congested(rig.peer(1));
    rig.send_without_waiting(0, HARD_DROP);
    rig.send_without_waiting(0, HARD_DROP);
    assert!(rig.read(1).is_empty());
    rig
}

#[test]
fn one_snapshot_replaces_the_missed_deltas() {
    let mut rig = watcher_behind();
    rig.session.handle_drained(rig.peer(1));
    rig.send_without_waiting(0, HARD_DROP);

    let messages = rig.read(1);
    assert_eq!(types(&messages), ["snapshot", "delta"]);
    assert_eq!(messages[0]["state"]["pieces"], 2);
}

#[test]
fn a_game_is_not_closed_without_its_last_state() {
    let mut rig = watcher_behind();
    rig.send_without_waiting(0, r#"{"type":"close"}"#);

    let messages = rig.read(1);
    assert_eq!(types(&messages), ["snapshot", "closed"]);
    assert_eq!(messages[0]["state"]["pieces"], 2);
}
