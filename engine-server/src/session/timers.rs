//! When each room next needs a tick.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::ids::RoomId;

/// At most one deadline for each room. Times count from the start of the engine.
#[derive(Default)]
pub struct Timers {
    by_room: BTreeMap<RoomId, Duration>,
    by_time: BTreeSet<(Duration, RoomId)>,
}

impl Timers {
    /// Replaces the room's deadline. None cancels it.
    pub fn set(&mut self, room: RoomId, deadline: Option<Duration>) {
        if let Some(old) = self.by_room.remove(&room) {
            self.by_time.remove(&(old, room));
        }
        if let Some(deadline) = deadline {
            self.by_room.insert(room, deadline);
            self.by_time.insert((deadline, room));
        }
    }

    /// Sets the room's deadline, unless it has an earlier one.
    pub fn set_at_latest(&mut self, room: RoomId, deadline: Duration) {
        if !self.is_due(room, deadline) {
            self.set(room, Some(deadline));
        }
    }

    pub fn is_due(&self, room: RoomId, now: Duration) -> bool {
        self.by_room.get(&room).is_some_and(|&deadline| deadline <= now)
    }

    pub fn earliest(&self) -> Option<Duration> {
        self.by_time.first().map(|&(deadline, _)| deadline)
    }

    /// Cancels the earliest deadline if it has passed, and returns its room.
    pub fn take_due(&mut self, now: Duration) -> Option<RoomId> {
        let &(deadline, room) = self.by_time.first()?;
        if deadline > now {
            return None;
        }
        self.set(room, None);
        Some(room)
    }
}
