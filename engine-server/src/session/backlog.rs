//! Work that is too long to be done at once. It is done in slices, between the peers' turns.

use std::collections::{BTreeSet, VecDeque};

use minoline_protocol::types::PeerId;

use super::ids::{ReplyTo, RoomId};
use super::output::ListedGame;
use crate::budget::Charge;

/// What is left of a piece of work. After each slice it is added again, unless it is done.
pub enum Chore {
    /// Let a room go on with a long list of actions.
    Resume(RoomId),
    /// Take a peer whose connection has gone out of these rooms.
    Disconnect {
        peer: PeerId,
        rooms: BTreeSet<RoomId>,
    },
    /// Send a peer snapshots of the rooms whose deltas it has missed.
    CatchUp(PeerId),
    List(Box<Listing>),
}

/// The reply to `list`, as far as it has come.
pub struct Listing {
    pub reply_to: ReplyTo,
    pub games: Vec<ListedGame>,
    pub next_room: RoomId,
    /// Rooms that open later are left out, or else the list might never end.
    pub last_room: RoomId,
    pub charge: Charge,
}

#[derive(Default)]
pub struct Backlog {
    ready: VecDeque<Chore>,
    /// Each of these goes on once none of its rooms is held.
    waiting: Vec<(Chore, Vec<RoomId>)>,
}

impl Backlog {
    pub fn add(&mut self, chore: Chore) {
        self.ready.push_back(chore);
    }

    pub fn add_after(&mut self, chore: Chore, rooms: Vec<RoomId>) {
        self.waiting.push((chore, rooms));
    }

    /// Lets the chores go on whose rooms are no longer held.
    pub fn wake(&mut self, is_held: impl Fn(RoomId) -> bool) {
        let free = self.waiting.extract_if(.., |(_, rooms)| !rooms.iter().any(|&room| is_held(room)));
        self.ready.extend(free.map(|(chore, _)| chore));
    }

    pub fn has_ready(&self) -> bool {
        !self.ready.is_empty()
    }

    pub fn next(&mut self) -> Option<Chore> {
        self.ready.pop_front()
    }
}
