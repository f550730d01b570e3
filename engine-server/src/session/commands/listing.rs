//! The list of games and matches.

use minoline_protocol::commands::List;

use crate::budget::Need;
use crate::session::backlog::{Chore, Listing};
use crate::session::ids::{ReplyTo, RoomId};
use crate::session::job::{Fetch, Job};
use crate::session::output::{ListedGame, games_message};
use crate::session::parts::Parts;
use crate::session::refusal::Refusal;
use crate::session::room::{Room, Versus};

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

    let games = Vec::with_capacity(parts.rooms.game_count());
    let last_room = parts.rooms.last_id();
    let listing = Listing { reply_to: reply_to.clone(), games, next_room: RoomId(0), last_room, charge };
    list_slice(parts, Box::new(listing));
    Ok(())
}

pub fn list_slice(parts: &mut Parts, mut listing: Box<Listing>) {
    let last_room = listing.last_room;
    let mut rooms = parts.rooms.iter_from(listing.next_room).take_while(|room| room.id() <= last_room);
    for room in rooms.by_ref().take(ROOMS_IN_A_SLICE) {
        for seat in 0..room.seats().count() {
            listing.games.extend(listed_game(room, seat));
        }
    }

    if let Some(room) = rooms.next() {
        listing.next_room = room.id();
        parts.backlog.add(Chore::List(listing));
    } else if listing.games.len() <= ROOMS_IN_A_SLICE {
        parts.peers.reply(&listing.reply_to, games_message(&listing.games));
    } else {
        // Texts made on the loop would be freed into its heap, and with many of them that stalls it.
        parts.jobs.add(Job::Fetch(listing.reply_to, Fetch::List(listing.games, listing.charge)));
    }
}

/// A game is listed once it has been published.
fn listed_game(room: &Room, seat: usize) -> Option<ListedGame> {
    Some(ListedGame {
        game: room.id().game(seat),
        description: room.game(seat).shared_description(),
        player: room.seats().shared_player(seat),
        status: room.feed().state(seat)?.status,
        clock: room.clock(),
        owner: room.seats().owner(seat),
        r#match: (room.seats().count() == 2 && !room.is_replay()).then(|| room.id().as_match()),
        is_custom_match: room.versus().is_some_and(Versus::is_custom),
        is_replay: room.is_replay(),
    })
}
