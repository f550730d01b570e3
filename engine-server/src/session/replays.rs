//! The commands on stored games: continue one, or show one.

use minoline_protocol::wire::{Clock, MAX_REPLAY_BYTES, OpenReplay};

use super::playback::Playback;
use super::recorder::Recorder;
use super::refusal::Refusal;
use super::table::{Role, Seat, Table};
use super::timeline::Loader;
use super::{PeerId, Session, Spot};
use crate::game::Step;

impl Session {
    pub(super) fn continue_replay(&mut self, peer: PeerId, name: &str) -> Result<Spot, Refusal> {
        let (mut file, contents) = self.store.reopen_replay(name, MAX_REPLAY_BYTES + 1)?;
        let mut loader = Loader::default();
        loader.feed(&contents)?;
        let (timeline, torn) = loader.finish()?;
        let first = (timeline.solo.as_ref().filter(|_| !timeline.verified))
            .ok_or(Refusal::NotAllowed("that game is finished; `open_replay` shows it"))?;
        let mut table =
            self.solo_table(peer, timeline.end.clone(), timeline.players[0].clone(), timeline.recorded_clock())?;
        file.mend(&contents, torn.is_some())?;
        self.make_room(peer, 1)?;
        if !timeline.used_place() {
            self.enter_for_ranking(&mut table, first);
        }
        table.notes.replay = Some(file.name());
        table.recorder = Some(Recorder::new(&table.round, Some(file)));
        table.impose(0, Step::Pause);
        Ok(self.add_table(peer, table))
    }

    /// None if more of the text is to come.
    pub(super) fn open_replay(&mut self, peer: PeerId, asked: OpenReplay) -> Result<Option<Spot>, Refusal> {
        let upload = self.peers.get(peer).and_then(|peer| peer.upload.take());
        let (mut loader, bytes) = match (&asked.replay, asked.text) {
            (Some(name), None) if !asked.more => (Box::default(), self.store.read_replay(name, MAX_REPLAY_BYTES + 1)?),
            (None, Some(text)) => (upload.unwrap_or_default(), text.into_bytes()),
            _ => return Err(Refusal::BadFields("`open_replay` takes either `replay`, or `text` and maybe `more`")),
        };
        loader.feed(&bytes)?;
        if let Some(peer) = self.peers.get(peer).filter(|_| asked.more) {
            peer.upload = Some(loader);
            return Ok(None);
        }
        let (timeline, torn) = loader.finish()?;
        self.check_room(timeline.players.len())?;
        self.close_open_replay(peer);
        let seats = timeline.players.iter().map(|player| Seat::new(player.clone(), Some(peer))).collect();
        let (playback, round) = Playback::new(timeline);
        let mut table = Table::new(round, seats, Clock::Realtime, Role::Replay(Box::new(playback)));
        table.notes.replay = asked.replay;
        table.notes.warning = torn.map(|line| format!("replay line {line} is cut short and was left out"));
        Ok(Some(self.add_table(peer, table)))
    }

    /// A replay can take much memory, so a connection has one open at a time.
    fn close_open_replay(&mut self, peer: PeerId) {
        let attended = self.peers.get(peer).map(|peer| peer.tables.clone()).unwrap_or_default();
        for id in attended {
            let table = self.table(id);
            if matches!(table.role, Role::Replay(_)) && table.seats[0].owner == Some(peer) {
                self.remove_table(id);
            }
        }
    }
}
