//! The list of games and matches.

use minoline_protocol::commands::List;
use minoline_protocol::messages::{GameEntry, Games, MatchEntry, Message};

use crate::session::ids::ReplyTo;
use crate::session::parts::Parts;
use crate::session::room::Room;

pub fn list(parts: &mut Parts, reply_to: &ReplyTo, asked: &List) {
    let mut list = Games::default();
    for room in parts.rooms.iter() {
        for seat in 0..room.seats().count() {
            list.games.extend(game_entry(room, seat));
        }
        list.matches.extend(match_entry(room));
    }
    if asked.notify {
        parts.peers.follow_list(reply_to.peer);
    }
    parts.peers.reply(reply_to, Message::Games(list));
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
