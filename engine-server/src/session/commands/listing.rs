//! The list of games and matches.

use minoline_protocol::commands::List;
use minoline_protocol::messages::{GameEntry, Games, MatchEntry, Message};

use crate::budget::Need;
use crate::session::backlog::{Chore, Listing};
use crate::session::ids::{ReplyTo, RoomId};
use crate::session::parts::Parts;
use crate::session::refusal::Refusal;
use crate::session::room::Room;

const ROOMS_IN_A_SLICE: usize = 256;
/// What a game takes in the list, first as a value and then as JSON.
const BYTES_OF_AN_ENTRY: usize = 400;

pub fn list(parts: &mut Parts, reply_to: &ReplyTo, asked: &List) -> Result<(), Refusal> {
    let mut charge = parts.budget.empty_charge();
    if parts.rooms.game_count() > ROOMS_IN_A_SLICE {
        charge.try_set(Need::Extra, parts.rooms.game_count() * BYTES_OF_AN_ENTRY)?;
    }
    // From here on no change goes untold, even one to a part of the list that is done already.
    if asked.notify {
        parts.peers.follow_list(reply_to.peer);
    }

    let mut list = Games::default();
    list.games.reserve(parts.rooms.game_count());
    let last_room = parts.rooms.last_id();
    let listing = Listing { reply_to: reply_to.clone(), list, next_room: RoomId(0), last_room, _charge: charge };
    list_slice(parts, Box::new(listing));
    Ok(())
}

pub fn list_slice(parts: &mut Parts, mut listing: Box<Listing>) {
    let last_room = listing.last_room;
    let mut rooms = parts.rooms.iter_from(listing.next_room).take_while(|room| room.id() <= last_room);
    for room in rooms.by_ref().take(ROOMS_IN_A_SLICE) {
        for seat in 0..room.seats().count() {
            listing.list.games.extend(game_entry(room, seat));
        }
        listing.list.matches.extend(match_entry(room));
    }

    match rooms.next() {
        Some(room) => {
            listing.next_room = room.id();
            parts.backlog.add(Chore::List(listing));
        }
        None => parts.peers.reply(&listing.reply_to, Message::Games(listing.list)),
    }
}

/// A game is listed once it has been published.
fn game_entry(room: &Room, seat: usize) -> Option<GameEntry> {
    let state = room.feed().state(seat)?;
    let mut entry = GameEntry::default();
    entry.game = room.id().game(seat);
    entry.player = state.player.clone();
    entry.status = state.status;
    entry.rules = state.rules.clone();
    entry.mode = state.mode.clone();
    entry.clock = state.clock;
    entry.owner = room.seats().owner(seat);
    entry.playback = room.is_replay();
    if room.versus().is_some() {
        entry.r#match = Some(room.id().as_match());
    }
    Some(entry)
}

fn match_entry(room: &Room) -> Option<MatchEntry> {
    room.versus()?;
    let state = room.feed().state(0)?;
    let mut entry = MatchEntry::default();
    entry.r#match = room.id().as_match();
    entry.status = state.status;
    entry.rules = state.rules.clone();
    entry.clock = state.clock;
    for seat in 0..room.seats().count() {
        entry.games.push(room.id().game(seat));
        entry.players.push(room.seats().player(seat).into());
    }
    Some(entry)
}
