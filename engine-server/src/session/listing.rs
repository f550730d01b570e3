//! The commands that answer with a list: games, scores and unfinished recordings.

use minoline_protocol::wire::{self, GameEntry, MatchEntry, Message, UnfinishedEntry};

use super::refusal::Refusal;
use super::table::Role;
use super::{PeerId, Session, spec};
use crate::game::{Mode, Rules};
use crate::store::Entry;

impl Session {
    pub(super) fn list(&mut self, peer: PeerId, notify: bool) -> Message {
        if notify {
            self.peers.listening.insert(peer);
        }
        let (mut games, mut matches) = (Vec::new(), Vec::new());
        for table in self.tables.values() {
            let r#match = table.as_match().map(|_| table.id);
            games.extend(table.seats.iter().zip(table.id..).map(|(seat, game)| GameEntry {
                game,
                player: seat.player.clone(),
                status: seat.shown.status,
                rules: seat.shown.rules.clone(),
                mode: seat.shown.mode.clone(),
                clock: table.clock,
                owner: seat.owner,
                r#match,
                playback: matches!(table.role, Role::Replay(_)),
            }));
            matches.extend(r#match.map(|id| MatchEntry {
                r#match: id,
                status: table.seats[0].shown.status,
                rules: table.seats[0].shown.rules.clone(),
                clock: table.clock,
                games: vec![id, id + 1],
                players: table.seats.iter().map(|seat| seat.player.clone()).collect(),
            }));
        }
        Message::Games { games, matches }
    }

    pub(super) fn scores(&mut self, asked: &wire::Scores) -> Result<Message, Refusal> {
        let all_rules = asked
            .rules
            .as_deref()
            .map_or(Ok(Rules::built_in()), |name| spec::rules(Some(name)).map(|one| vec![one]))?;
        let all_modes =
            asked.mode.as_deref().map_or(Ok(Mode::built_in()), |name| spec::mode(Some(name)).map(|one| vec![one]))?;
        let (entries, warning) = match self.store.scores() {
            Ok(entries) => (entries, self.store.take_notice()),
            Err(error) => (Vec::new(), Some(error.to_string())),
        };
        let mut scores = Vec::new();
        for (rules, mode) in all_rules.iter().flat_map(|rules| all_modes.iter().map(|mode| (&*rules.name, &*mode.name)))
        {
            let list = entries.iter().filter(|entry| entry.rules == rules && entry.mode == mode).cloned();
            scores.extend(list.zip(1..).map(|(entry, rank)| {
                let Entry { player, score, lines, level, pieces, time_ms, date, splits_ms, replay, .. } = entry;
                let (rules, mode) = (rules.to_owned().into(), mode.to_owned().into());
                wire::Score { rules, mode, rank, player, score, lines, level, pieces, time_ms, date, splits_ms, replay }
            }));
        }
        Ok(Message::Scores { scores, warning })
    }

    pub(super) fn unfinished(&self) -> Message {
        let replays = self.store.unfinished_replays().into_iter().filter_map(|(replay, first)| {
            let (rules, mode) = (first.rules?.into(), first.mode?.into());
            Some(UnfinishedEntry { replay, player: first.player?, rules, mode, clock: first.recorded_clock? })
        });
        Message::Unfinished { replays: replays.collect() }
    }
}
