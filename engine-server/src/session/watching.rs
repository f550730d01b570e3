//! Watchers come and go.

use std::time::Duration;

use minoline_protocol::wire::Clock;

use super::refusal::Refusal;
use super::{PeerId, Session, Spot};

/// Watchers who come or go within this time make one delta between them.
const WATCHER_COUNT_DELAY: Duration = Duration::from_millis(50);

impl Session {
    pub(super) fn watch(&mut self, peer: PeerId, game: Option<u64>) -> Result<Spot, Refusal> {
        let (spot, _) = self.find(peer, game)?;
        self.set_watching(peer, spot.table, true);
        Ok(self.attend(peer, spot))
    }

    pub(super) fn unwatch(&mut self, peer: PeerId, game: Option<u64>) -> Result<(), Refusal> {
        let (spot, _) = self.find(peer, game)?;
        self.set_watching(peer, spot.table, false);
        Ok(())
    }

    /// A player hears of their table already, and is never counted among its watchers.
    pub(super) fn set_watching(&mut self, peer: PeerId, id: u64, watches: bool) {
        self.fan_out();
        let soon = self.now + WATCHER_COUNT_DELAY;
        let table = self.table(id);
        if table.owners().any(|owner| owner == peer) {
            return;
        }
        let changed = if watches { table.watchers.insert(peer) } else { table.watchers.remove(&peer) };
        if changed && table.clock == Clock::Realtime && table.wake_at.is_none_or(|at| at > soon) {
            self.set_timer(id, Some(soon));
        }
        if !watches {
            self.stop_attending(peer, id);
        }
    }
}
