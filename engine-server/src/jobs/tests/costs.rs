//! Counts operations, to show that the work does not grow with what is stored.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use minoline_protocol::commands::{Close, Continue, Forfeit};

use super::support::*;
use crate::in_process::Engine;
use crate::store::Disk;

/// Returns an engine, and the number of times that it has done `counted`.
fn counting_engine(data_dir: &Path, counted: &'static str) -> (Engine, Arc<AtomicUsize>) {
    let count = Arc::new(AtomicUsize::new(0));
    let counter = count.clone();
    let disk = Disk::with_hook(move |action, _| {
        if action == counted {
            counter.fetch_add(1, SeqCst);
        }
        Ok(())
    });
    (Engine::on_disk(disk, data_dir.into()), count)
}

#[test]
fn a_large_folder_is_listed_only_after_many_endings_and_never_to_find_a_name() {
    let data_dir = tempfile::tempdir().unwrap();
    for number in 0..5000 {
        write_replay(data_dir.path(), &format!("mine-{number}"), UNFINISHED_REPLAY);
    }
    let (mut engine, listings) = counting_engine(data_dir.path(), "list");

    engine.call(Continue::new("mine-7")).unwrap();
    engine.call(Forfeit::default()).unwrap();
    assert_eq!(listings.load(SeqCst), 0);

    for _ in 0..30 {
        engine.call(recorded_match()).unwrap();
        engine.call(Forfeit::default()).unwrap();
    }
    assert_eq!(listings.load(SeqCst), 3);
}

#[test]
fn a_new_replay_does_not_try_the_names_before_it() {
    const MATCHES: usize = 300;
    let data_dir = tempfile::tempdir().unwrap();
    let (mut engine, creations) = counting_engine(data_dir.path(), "create");
    for _ in 0..MATCHES {
        engine.call(recorded_match()).unwrap();
    }
    drop(engine);

    // Each match makes sure of the folder, and creates its file.
    assert_eq!(creations.load(SeqCst), 2 * MATCHES);
}

#[test]
fn a_game_in_play_is_refused_without_another_try() {
    let data_dir = tempfile::tempdir().unwrap();
    let mut player = Engine::new(data_dir.path());
    let name = player.call(ranked_game()).unwrap().state.replay.unwrap();

    let (mut engine, locks) = counting_engine(data_dir.path(), "lock");
    assert_eq!(engine.call(Continue::new(&name)).unwrap_err().code, "in_use");
    // It asks for the lock, and then which kind of lock is in the way.
    assert_eq!(locks.load(SeqCst), 2);

    player.call(Close::default()).unwrap();
    engine.call(Continue::new(&name)).unwrap();
}

#[test]
fn a_game_that_another_engine_only_looks_at_is_continued() {
    const LOCKS_UNTIL_THE_LOOK_ENDS: usize = 6;
    let data_dir = tempfile::tempdir().unwrap();
    write_replay(data_dir.path(), "a", UNFINISHED_REPLAY);
    let look = File::open(data_dir.path().join("replays/a.jsonl")).unwrap();
    look.lock_shared().unwrap();

    let locks = AtomicUsize::new(0);
    let disk = Disk::with_hook(move |action, _| {
        if action == "lock" && locks.fetch_add(1, SeqCst) == LOCKS_UNTIL_THE_LOOK_ENDS {
            look.unlock()?;
        }
        Ok(())
    });
    Engine::on_disk(disk, data_dir.path().into()).call(Continue::new("a")).unwrap();
}
