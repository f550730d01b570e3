//! Adds to the history the games that it lacks: those from before there was one, those of a release that
//! shares the folder, and any whose engine was killed before it wrote the line.
//!
//! A game is known by the name of its replay. Where that says nothing, because the user has renamed the file
//! or a score has none, it is known by its figures.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};

use minoline_protocol::messages::ReplayResult;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::reader::Reader;
use crate::budget::Budget;
use crate::formats::dates;
use crate::formats::history::Record;
use crate::session::{Loader, may_rank};
use crate::store::{Shelved, Store, StoreError, without_kept_prefix};

/// The games that the history has. It keeps only hashes, as there may be very many.
#[derive(Default)]
pub struct Known {
    replays: FxHashSet<u64>,
    figures: FxHashSet<u64>,
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

fn figures_of(record: &Record) -> u64 {
    hash([record.score, record.lines, record.pieces, record.time_ms])
}

impl Known {
    pub fn add(&mut self, record: &Record) {
        self.figures.insert(figures_of(record));
        if let Some(name) = &record.replay {
            self.add_replay(name);
        }
    }

    fn add_replay(&mut self, name: &str) {
        self.replays.insert(hash(without_kept_prefix(name)));
    }

    fn has_replay(&self, name: &str) -> bool {
        self.replays.contains(&hash(without_kept_prefix(name)))
    }

    fn has_result(&self, result: &ReplayResult) -> bool {
        self.figures.contains(&hash([result.score, result.lines, result.pieces, result.time_ms]))
    }

    fn has(&self, record: &Record) -> bool {
        match &record.replay {
            Some(name) => self.has_replay(name),
            None => self.figures.contains(&figures_of(record)),
        }
    }
}

/// Returns None if a newer Minoline has written to the history, since its lines may be of any game.
fn read_known(store: &Store) -> Result<Option<Known>, StoreError> {
    let mut known = Known::default();
    let mut reader = Reader::open(&store.history, 0)?;
    reader.read_while(|record| {
        known.add(&record);
        true
    })?;
    Ok(if reader.has_met_newer_lines() { None } else { Some(known) })
}

/// Brings the history up to date.
pub fn take_in(store: &Store, budget: &Budget) -> Result<(), StoreError> {
    if let Some(known) = read_known(store)? {
        take_in_all_but(known, store, budget)?;
    }
    Ok(())
}

/// Returns whether any game was missing.
pub fn take_in_all_but(known: Known, store: &Store, budget: &Budget) -> Result<bool, StoreError> {
    let mut missing = find_missing(known, store, budget)?;
    if missing.is_empty() {
        return Ok(false);
    }
    missing.sort_by_cached_key(|record| dates::read(&record.date));

    // Meanwhile a game may have ended, or another engine may have done the same work.
    let _lock = store.history.lock()?;
    if let Some(known_by_now) = read_known(store)? {
        missing.retain(|record| !known_by_now.has(record));
        store.history.append(&missing)?;
    }
    Ok(true)
}

fn find_missing(mut known: Known, store: &Store, budget: &Budget) -> Result<Vec<Record<'static>>, StoreError> {
    // The scores are read first, so that the listing has the replay of each game that is just ending.
    let scores: Vec<_> = store.scores.readable_entries().into_iter().map(Record::of_score).collect();
    let date_of_score: HashMap<&str, &str> =
        scores.iter().filter_map(|score| Some((score.replay.as_deref()?, &*score.date))).collect();

    let mut replays = store.replays.shelved()?;
    replays.retain(|replay| !known.has_replay(&replay.name));
    // A copy under another name comes after its original, and is then known by its figures.
    replays.sort_by_cached_key(|replay| (replay.is_renamed(), replay.name.len(), replay.name.clone()));

    let mut missing = Vec::new();
    for replay in &replays {
        match look_at_replay(replay, &known, store, budget) {
            Finding::Missing(mut record) => {
                record.date = match date_of_score.get(without_kept_prefix(&replay.name)) {
                    Some(&date) => date.to_owned().into(),
                    None => dates::write(store.replays.date_of(replay)).into(),
                };
                known.add(&record);
                missing.push(*record);
            }
            // Its score must wait too.
            Finding::StillToEnd => known.add_replay(&replay.name),
            Finding::Nothing => {}
        }
    }

    for score in scores {
        if !known.has(&score) && !known.figures.contains(&figures_of(&score)) {
            missing.push(score);
        }
    }
    Ok(missing)
}

enum Finding {
    Missing(Box<Record<'static>>),
    /// The game will write its own line, or its file cannot be read at present.
    StillToEnd,
    /// The game is known, was a false start, or cannot be played again.
    Nothing,
}

fn look_at_replay(replay: &Shelved, known: &Known, store: &Store, budget: &Budget) -> Finding {
    // The folder may have this replay twice, once as kept.
    if known.has_replay(&replay.name) {
        return Finding::Nothing;
    }
    let Ok(glance) = store.replays.glance_at(replay) else { return Finding::StillToEnd };
    let Some(label) = glance.label else { return Finding::Nothing };
    let Some(result) = label.results.first().filter(|_| !glance.is_in_play) else { return Finding::StillToEnd };
    if result.pieces == 0 || (replay.is_renamed() && known.has_result(result)) {
        return Finding::Nothing;
    }

    let Ok(bytes) = store.replays.read(&replay.name) else { return Finding::StillToEnd };
    match play_again(&bytes, budget) {
        Some(record) => Finding::Missing(Box::new(record.with_replay(&replay.name))),
        None => Finding::Nothing,
    }
}

/// A match's replay tells neither its clock nor who was a bot. So it counts for its first player, and as real time.
fn play_again(bytes: &[u8], budget: &Budget) -> Option<Record<'static>> {
    let replay = Loader::load(bytes, budget).ok()?;
    let game = &replay.timeline.last_round().games()[0];
    let is_official = match &replay.new_game {
        Some(first_line) => {
            let clock = first_line.recorded_clock.unwrap_or_default();
            may_rank(first_line, clock) && !first_line.chosen_seed && !replay.timeline.has_lost_its_rank()
        }
        None => !game.description().is_custom_match(),
    };
    Record::of_game(game, &replay.players[0], replay.players.get(1).map(String::as_str), is_official)
}
