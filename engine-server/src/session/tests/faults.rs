//! What happens when the engine's own code panics. The source of random numbers stands in for a fault.

use super::rig::{Rig, types};
use crate::store::Disk;

fn faulty_rig() -> Rig {
    Rig::with_settings(|settings| settings.random = || panic!("this fault is part of the test"))
}

#[test]
fn a_fault_outside_any_game_fails_one_command() {
    let mut rig = faulty_rig();
    rig.send(0, r#"{"type":"new_game","seed":1}"#);
    assert_eq!(rig.send(0, r#"{"type":"new_game"}"#)["code"], "fault");
    assert_eq!(rig.log.drain(..).count(), 1);
    assert_eq!(rig.send(0, r#"{"type":"input","action":"hard_drop"}"#)["patch"]["pieces"], 1);
}

#[test]
fn a_fault_in_a_game_closes_that_game_and_keeps_its_recording() {
    let mut rig = faulty_rig();
    rig.send(0, r#"{"type":"new_game","seed":1,"record":true}"#);
    rig.send(0, r#"{"type":"input","action":"left"}"#);
    rig.send(1, r#"{"type":"new_game","seed":1}"#);
    rig.send(2, r#"{"type":"watch","game":1}"#);

    // A real-time fork needs a secret.
    rig.send_without_waiting(0, r#"{"type":"fork","clock":"realtime"}"#);
    let messages = rig.read(0);
    assert_eq!(types(&messages), ["error", "closed"]);
    assert_eq!(messages[0]["code"], "fault");
    assert_eq!(types(&rig.read(2)), ["closed"]);
    assert_eq!(std::mem::take(&mut rig.log), ["game 1: closed after a fault in the engine"]);

    assert!(rig.replay_on_disk().contains("left"));
    assert_eq!(rig.send(1, r#"{"type":"input","action":"hard_drop"}"#)["patch"]["pieces"], 1);
}

#[test]
fn a_fault_in_a_job_is_a_warning_or_an_error_and_the_game_goes_on() {
    let mut rig = Rig::new();
    rig.use_disk(Disk::with_hook(|_, _| panic!("this fault is part of the test")));

    let started = rig.send(0, r#"{"type":"new_game","record":true}"#);
    assert!(started["state"]["warning"].as_str().unwrap().contains("fault"));
    assert_eq!(rig.log.drain(..).count(), 1);
    assert_eq!(rig.send(0, r#"{"type":"unfinished"}"#)["code"], "fault");
    assert_eq!(rig.send(0, r#"{"type":"input","action":"hard_drop"}"#)["patch"]["pieces"], 1);
}
