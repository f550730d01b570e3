//! Counts operations, to show that the work does not grow with what is stored.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use minoline_protocol::commands::{Close, CloseBatch, Continue, Forfeit, NewBatch, Scores, StepBatch};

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
fn a_folder_is_listed_once_to_take_it_in_and_never_to_end_a_game_or_to_find_a_name() {
    let data_dir = tempfile::tempdir().unwrap();
    write_replay(data_dir.path(), "mine", UNFINISHED_REPLAY);
    let (mut engine, listings) = counting_engine(data_dir.path(), "list");

    engine.call(Continue::new("mine")).unwrap();
    engine.call(Forfeit::default()).unwrap();
    for _ in 0..5 {
        engine.call(ranked_game()).unwrap();
        engine.call(top_out()).unwrap();
    }
    assert_eq!(listings.load(SeqCst), 1);
}

#[test]
fn a_game_takes_one_transaction_and_so_do_all_episodes_that_end_in_a_step() {
    let data_dir = tempfile::tempdir().unwrap();
    Engine::new(data_dir.path()).call(Scores::default()).unwrap();
    let (mut engine, commits) = counting_engine(data_dir.path(), "commit");

    engine.call(ranked_game()).unwrap();
    engine.call(top_out()).unwrap();
    assert_eq!(commits.load(SeqCst), 1);

    let mut batch = NewBatch::default();
    batch.count = Some(20);
    batch.options.get_or_insert_default().record = true;
    engine.call(batch).unwrap();
    engine.call(StepBatch::default()).unwrap();
    engine.call(CloseBatch::default()).unwrap();
    assert_eq!(commits.load(SeqCst), 2);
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
