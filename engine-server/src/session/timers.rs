//! When each room next needs a tick.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::ids::RoomId;

/// An engine can have more ticks due than it has time for. A late tick loses no game time, so only
/// someone who is looking at the game can tell.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    /// A person may be looking, so these ticks come first.
    Person,
    /// The room is one of many of a script, and nobody watches it.
    Script,
}

/// At most one deadline for each room. Times count from the start of the engine.
#[derive(Default)]
pub struct Timers {
    by_room: BTreeMap<RoomId, (Duration, Audience)>,
    /// There is one set for each audience.
    by_time: [BTreeSet<(Duration, RoomId)>; 2],
}

impl Timers {
    /// Replaces the room's deadline.
    pub fn set(&mut self, room: RoomId, deadline: Duration, audience: Audience) {
        self.cancel(room);
        self.by_room.insert(room, (deadline, audience));
        self.by_time[audience as usize].insert((deadline, room));
    }

    pub fn cancel(&mut self, room: RoomId) {
        if let Some((deadline, audience)) = self.by_room.remove(&room) {
            self.by_time[audience as usize].remove(&(deadline, room));
        }
    }

    /// Makes sure of a tick by `deadline`, for a room whose watchers have changed.
    pub fn set_at_latest(&mut self, room: RoomId, mut deadline: Duration) {
        if let Some(&(earlier, _)) = self.by_room.get(&room) {
            deadline = deadline.min(earlier);
        }
        self.set(room, deadline, Audience::Person);
    }

    pub fn is_due(&self, room: RoomId, now: Duration) -> bool {
        self.by_room.get(&room).is_some_and(|&(deadline, _)| deadline <= now)
    }

    pub fn earliest(&self) -> Option<Duration> {
        self.by_time.iter().filter_map(BTreeSet::first).map(|&(deadline, _)| deadline).min()
    }

    /// Cancels the most urgent deadline that has passed, and returns its room.
    pub fn take_due(&mut self, now: Duration) -> Option<RoomId> {
        let &(_, room) = self.by_time.iter().filter_map(BTreeSet::first).find(|&&(deadline, _)| deadline <= now)?;
        self.cancel(room);
        Some(room)
    }
}
