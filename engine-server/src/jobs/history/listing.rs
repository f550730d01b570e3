//! Makes the reply to `history`.

use minoline_protocol::messages::{History, Message, PastGame};

use super::intake::take_in;
use super::reader::Reader;
use crate::budget::Budget;
use crate::formats::history::Record;
use crate::session::GameFilter;
use crate::store::{Store, StoreError};

/// A cursor is an offset in the file, so a page costs the same wherever it lies.
pub fn list_history(
    store: &Store,
    budget: &Budget,
    filter: &GameFilter,
    cursor: u64,
    page_size: usize,
) -> Result<Message, StoreError> {
    let intake_failure = if cursor == 0 { take_in(store, budget).err() } else { None };

    let mut reply = History::default();
    let mut reader = Reader::open(&store.history, cursor)?;
    reader.read_while(|record| {
        if filter.admits(&record) {
            reply.games.push(past_game(record));
        }
        reply.games.len() < page_size
    })?;

    if reply.games.len() == page_size && reader.lines.bytes_left() > 0 {
        reply.next = Some(reader.lines.offset());
    }
    reply.warning = reader.warning(intake_failure);
    Ok(Message::History(reply))
}

fn past_game(record: Record) -> PastGame {
    let mut game = PastGame::default();
    game.date = record.date.into();
    game.player = record.player.into();
    game.opponent = record.opponent;
    game.rules = record.rules.into();
    game.mode = record.mode.into();
    game.length = record.length;
    game.title = record.title;
    game.unofficial = record.unofficial;
    game.outcome = record.outcome;
    game.score = record.score;
    game.lines = record.lines;
    game.pieces = record.pieces;
    game.time_ms = record.time_ms;
    game.keys = record.keys;
    game.finesse_faults = record.finesse_faults;
    game.attack = record.attack;
    game.max_combo = record.max_combo;
    game.replay = record.replay;
    game
}
