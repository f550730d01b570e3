//! Makes the reply to `replays`.

use std::cmp::Reverse;
use std::collections::HashSet;

use minoline_protocol::messages::{Message, Replays, StoredReplay};

use crate::formats::dates;
use crate::store::{ReplayFolder, Shelved, Store, StoreError, without_kept_prefix};

/// Only the files of the page are read, and of those only the two ends.
pub fn list_replays(store: &Store, offset: usize, page_size: usize) -> Result<Message, StoreError> {
    let folder = &store.replays;
    let mut shelved = folder.shelved()?;
    // Within one second, a name that ends in 10 is later than one that ends in 9. Keeping a replay must not move it.
    shelved.sort_by_cached_key(|replay| {
        let name = without_kept_prefix(&replay.name);
        Reverse((folder.date_of(replay), name.len(), name.to_owned()))
    });
    let ranked: HashSet<String> =
        store.scores.readable_entries().into_iter().filter_map(|score| score.replay).collect();

    let mut reply = Replays::default();
    reply.total = shelved.len() as u64;
    for replay in shelved.iter().skip(offset).take(page_size) {
        let mut entry = listed_replay(folder, replay);
        entry.ranked = ranked.contains(without_kept_prefix(&replay.name));
        reply.replays.push(entry);
    }
    Ok(Message::Replays(reply))
}

/// A file that cannot be read is listed too, so that it can be deleted.
fn listed_replay(folder: &ReplayFolder, replay: &Shelved) -> StoredReplay {
    let mut entry = StoredReplay::default();
    entry.replay = replay.name.clone();
    entry.date = dates::write(folder.date_of(replay));
    entry.kept = replay.is_kept();

    let glance = match folder.glance_at(replay) {
        Ok(glance) => glance,
        Err(error) => {
            entry.error = Some(error.to_string());
            return entry;
        }
    };
    entry.in_play = glance.is_in_play;
    let Some(label) = glance.label else {
        entry.error = Some("the file does not start as a replay does".into());
        return entry;
    };
    entry.rules = label.rules;
    entry.mode = label.mode;
    entry.length = label.length;
    entry.title = label.title;
    entry.players = label.players;
    entry.results = label.results;
    entry
}
