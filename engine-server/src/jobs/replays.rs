//! The commands on stored replays: listing, finding, continuing, keeping and deleting them.

use chrono::DateTime;
use minoline_protocol::commands::{Command, NewGame};
use minoline_protocol::messages::{Message, Replays, StoredReplay, Unfinished, UnfinishedEntry};
use minoline_protocol::text::quoted;
use minoline_protocol::types::Source;

use super::intake::{milliseconds, open_database, survey};
use crate::budget::Budget;
use crate::formats::replay_label::Label;
use crate::formats::{dates, legacy};
use crate::session::{Continued, LoadedReplay, Loader, Refusal};
use crate::store::shelf::{self, Listed, Recency};
use crate::store::{Access, Database, Folder, Glance, Store, StoreError, games};
use crate::warnings::join_warnings;

/// Only the files of the page are read, and of those only the two ends.
pub fn list_replays(
    store: &Store,
    source: Option<Source>,
    offset: u64,
    page_size: usize,
) -> Result<Message, StoreError> {
    let mut database = open_database(store, Access::Read)?;
    let mut warnings = database.take_notices();
    if let Err(error) = survey(store, &mut database, Folder::of(source)) {
        warnings.push(format!("a replay may be missing: {error}"));
    }
    let (total, page) =
        database.read(|tables| Ok((shelf::count(tables, source)?, shelf::page(tables, source, offset, page_size)?)))?;

    let mut reply = Replays::default();
    reply.total = total;
    reply.replays = page.into_iter().map(|listed| listed_replay(store, listed)).collect();
    reply.warning = join_warnings(&warnings);
    Ok(Message::Replays(reply))
}

/// A file that cannot be read is listed too, so that it can be deleted.
fn listed_replay(store: &Store, listed: Listed) -> StoredReplay {
    let glance = store.replays.glance_at(&listed.name);
    let mut entry = StoredReplay::default();
    entry.replay = listed.name;
    entry.date = dates::write(DateTime::from_timestamp(listed.made_at, 0).unwrap_or_default());
    entry.kept = listed.is_kept;
    entry.ranked = listed.is_ranked;
    entry.in_play = glance.as_ref().is_ok_and(|glance| glance.is_in_play);

    match glance.map(|glance| glance.start) {
        Ok(Some((_, label))) => {
            entry.rules = label.rules;
            entry.mode = label.mode;
            entry.length = label.length;
            entry.title = label.title;
            entry.players = label.players;
            entry.results = label.results;
        }
        Ok(None) => entry.error = Some("the file does not start as a replay does".into()),
        Err(error) => entry.error = Some(error.to_string()),
    }
    entry
}

/// Whatever fails gives a warning, so that a menu can still open.
pub fn list_unfinished(store: &Store) -> Message {
    let mut warnings = Vec::new();
    let mut failures = Vec::new();
    let mut replays = Vec::new();
    match open_database(store, Access::Read) {
        Ok(mut database) => {
            warnings = database.take_notices();
            failures.extend(survey(store, &mut database, Folder::Games).err());
            replays = glance_at_unfinished(store, &mut database, &mut failures);
        }
        Err(error) => failures.push(error),
    }
    warnings.extend(failures.first().map(|error| format!("an unfinished game may be missing: {error}")));
    replays.sort_by(|(name, glance), (other_name, other)| (other.modified, other_name).cmp(&(glance.modified, name)));

    let mut reply = Unfinished::default();
    for (name, glance) in replays {
        if !glance.is_in_play
            && !glance.is_finished()
            && let Some((Command::NewGame(first_line), label)) = glance.start
        {
            reply.replays.extend(listed_unfinished(name, first_line, label));
        }
    }
    reply.warning = join_warnings(&warnings);
    Message::Unfinished(reply)
}

/// A file that cannot be read hides no other, and its error is added to `failures`.
fn glance_at_unfinished(
    store: &Store,
    database: &mut Database,
    failures: &mut Vec<StoreError>,
) -> Vec<(String, Glance)> {
    let names = database.read(|tables| shelf::unfinished(tables, Folder::Games)).unwrap_or_else(|error| {
        failures.push(error);
        Vec::new()
    });
    let mut replays = Vec::new();
    for name in names {
        match store.replays.glance_at(&name) {
            Ok(glance) => replays.push((name, glance)),
            Err(StoreError::NoReplay(_)) => {}
            Err(error) => failures.push(error),
        }
    }
    replays
}

/// An engine writes all these fields. A file that lacks one was written by hand, and is not offered.
fn listed_unfinished(name: String, first_line: NewGame, label: Label) -> Option<UnfinishedEntry> {
    let mut entry = UnfinishedEntry::default();
    entry.replay = name;
    entry.player = first_line.player?;
    entry.rules = first_line.rules?;
    entry.mode = first_line.mode?;
    entry.length = label.length;
    entry.title = label.title;
    entry.clock = first_line.recorded_clock?;
    Some(entry)
}

pub fn continue_replay(store: &Store, name: &str, budget: &Budget) -> Result<Continued, Refusal> {
    let (mut file, contents) = store.replays.reopen(name)?;
    let mut replay = Loader::load(&contents, budget)?;
    let provenance = replay.provenance(name);
    let learner = replay.learner();
    let first_line = match replay.first_line {
        Command::NewGame(first_line) if !replay.is_verified => first_line,
        Command::NewGame(_) => return Err(Refusal::NotAllowed("that game is finished; `open_replay` shows it")),
        _ => return Err(Refusal::NotAllowed("a match cannot be continued; `open_replay` shows it")),
    };

    // A game can be played without the database, so a failure to look is no reason to refuse.
    let has_record = open_database(store, Access::Read)
        .and_then(|mut database| database.read(|tables| games::has_round(tables, &provenance.round)));
    if has_record.unwrap_or(false) {
        return Err(Refusal::NotAllowed("that game has ended, though this file lacks its end; `open_replay` shows it"));
    }

    // What is recorded from here on must start on a line of its own.
    if replay.torn_line.is_some() {
        file.cut_torn_line(&contents)?;
    } else if !contents.ends_with(b"\n") {
        file.append(&mut b"\n".to_vec())?;
    }
    let round = replay.timeline.last_round().clone();
    Ok(Continued { file, first_line, player: replay.players.swap_remove(0), round, provenance, learner })
}

/// Loads the replay of that name, or else the newest. Returns it with the name that it has now.
pub fn load_stored(store: &Store, name: Option<String>, budget: &Budget) -> Result<(LoadedReplay, String), Refusal> {
    let mut name = match name {
        Some(name) => name,
        None => newest(store)?,
    };
    let glance = match store.replays.glance_at(&name) {
        // A score or the history may name a replay that has been renamed since.
        Err(missing @ StoreError::NoReplay(_)) => {
            (_, name) = find(store, &name).map_err(|_| missing)?;
            store.replays.glance_at(&name)?
        }
        glance => glance?,
    };
    if glance.is_live_match() {
        return Err(Refusal::HiddenReplay);
    }
    Ok((Loader::load(&store.replays.read(&name)?, budget)?, name))
}

/// Training has a turn only if nothing else has been recorded.
fn newest(store: &Store) -> Result<String, StoreError> {
    let mut database = open_database(store, Access::Read)?;
    survey(store, &mut database, Folder::Games)?;

    let mut candidates = Vec::from_iter(database.read(|tables| shelf::last_finished(tables, Folder::Games))?);
    for (name, glance) in glance_at_unfinished(store, &mut database, &mut Vec::new()) {
        if !glance.is_live_match() {
            candidates.push(Recency { was_played: true, played_at: milliseconds(glance.modified), name });
        }
    }
    if candidates.is_empty() {
        survey(store, &mut database, Folder::Training)?;
        candidates.extend(database.read(|tables| shelf::last_finished(tables, Folder::Training))?);
    }
    candidates.into_iter().max().map(|newest| newest.name).ok_or(StoreError::NoReplays)
}

pub fn keep_replay(store: &Store, name: &str, is_kept: bool) -> Result<(), StoreError> {
    let (mut database, name) = find(store, name)?;
    database.write(|tables| shelf::set_kept(tables, &name, is_kept))
}

pub fn delete_replay(store: &Store, name: &str) -> Result<(), StoreError> {
    // Finding it takes its game in, if the file is all that tells of that.
    let (mut database, _) = find(store, name)?;
    // Only the file of that very name goes, since another of its round is a copy that someone wanted.
    store.replays.delete(name)?;
    // If this fails, the next look at the folder does the same.
    let _ = database.write(|tables| shelf::take_off(tables, name));
    Ok(())
}

/// Returns the name that a replay has now, with a database that has its row.
fn find(store: &Store, name: &str) -> Result<(Database, String), StoreError> {
    let mut database = open_database(store, Access::Read)?;
    let round = legacy::replay::round_id(name);
    for folder in [None, Some(Folder::Games), Some(Folder::Training)] {
        // A folder is looked at only if the table does not lead to a file.
        if let Some(folder) = folder {
            survey(store, &mut database, folder)?;
        }
        if let Some(present) = database.read(|tables| shelf::present_name(tables, name, round))?
            && !matches!(store.replays.measure(&present), Err(StoreError::NoReplay(_)))
        {
            return Ok((database, present));
        }
    }
    Err(StoreError::NoReplay(quoted(name)))
}
