//! Removes the oldest replays of finished games that are in no score list.

use std::fs::{self, File};
use std::path::Path;

use super::files::{TIMESTAMP_FORMAT, sort_newest_first};
use super::replay_file::{name_of, read_ending};
use super::replays::ReplayFolder;
use super::scores::ScoreStore;
use crate::formats::replay::Ending;

const PLAYED_OUT_KEPT: usize = 200;
/// Games that were given up are counted apart, so that a run of restarts pushes nothing else out.
const GIVEN_UP_KEPT: usize = 50;

pub fn prune_replays(replays: &ReplayFolder, scores: &ScoreStore) {
    let mut paths = replays.paths();
    paths.retain(|path| has_engine_name(path));
    if paths.len() <= GIVEN_UP_KEPT {
        return;
    }
    let Ok(ranked) = scores.every_string() else { return };
    paths.retain(|path| !ranked.contains(&name_of(path)));
    sort_newest_first(&mut paths);

    let mut played_out = 0;
    let mut given_up = 0;
    for path in paths {
        let Ok(file) = File::open(&path) else { continue };
        let is_surplus = match read_ending(&file) {
            Some(Ending::PlayedOut) => {
                played_out += 1;
                played_out > PLAYED_OUT_KEPT
            }
            Some(Ending::GivenUp) => {
                given_up += 1;
                given_up > GIVEN_UP_KEPT
            }
            None => false,
        };
        if is_surplus {
            // Another engine may have removed it first.
            let _ = fs::remove_file(path);
        }
    }
}

/// A file that the user has renamed is theirs, and is never removed.
fn has_engine_name(path: &Path) -> bool {
    let name = name_of(path);
    let parsed = chrono::NaiveDateTime::parse_and_remainder(&name, TIMESTAMP_FORMAT);
    parsed.is_ok_and(|(_, rest)| rest.starts_with('-'))
}
