//! Tables come and go, and so do their players.

use minoline_protocol::wire::Message;

use super::refusal::Refusal;
use super::table::{Role, Solo, Table};
use super::{PeerId, Session, Spot, keeping, view};
use crate::game::Step;

impl Session {
    /// Makes room for `games` more. A peer's current game gives way if it is over, so that a loop
    /// of episodes does not grow. Call it when nothing else can fail.
    pub(super) fn make_room(&mut self, peer: PeerId, games: usize) -> Result<(), Refusal> {
        if let Ok((spot, table)) = self.find_own(peer, None)
            && table.notes.concluded
        {
            self.leave(peer, spot);
        }
        self.check_room(games)
    }

    pub(super) fn check_room(&self, games: usize) -> Result<(), Refusal> {
        if self.game_count + games > self.max_games { Err(Refusal::TooManyGames(self.max_games)) } else { Ok(()) }
    }

    /// Takes a table in, with `peer` in its first seat.
    pub(super) fn add_table(&mut self, peer: PeerId, mut table: Table) -> Spot {
        let id = self.last_game + 1;
        (table.id, table.synced) = (id, self.now);
        self.last_game += table.seats.len() as u64;
        self.game_count += table.seats.len();
        keeping::keep(&mut table, &mut self.store);
        table.round.forget_events();
        view::show_first(&mut table);
        let wake_at = table.next_wake();
        self.tables.insert(id, Box::new(table));
        self.set_timer(id, wake_at);
        self.peers.games_changed();
        self.attend(peer, Spot { table: id, seat: 0 })
    }

    /// Makes a game the peer's current one. Its reply has snapshots of the whole table.
    pub(super) fn attend(&mut self, peer: PeerId, spot: Spot) -> Spot {
        let game = self.table(spot.table).game_id(spot.seat);
        if let Some(peer) = self.peers.get(peer) {
            peer.tables.insert(spot.table);
            peer.behind.remove(&spot.table);
            peer.current = Some(game);
        }
        spot
    }

    /// Returns whether the peer had missed deltas of the table.
    pub(super) fn stop_attending(&mut self, peer: PeerId, table: u64) -> bool {
        self.peers.get(peer).is_some_and(|peer| {
            peer.tables.remove(&table);
            peer.behind.remove(&table)
        })
    }

    /// Tells those who were still at it.
    pub(super) fn remove_table(&mut self, id: u64) {
        let games = id..id + self.table(id).seats.len() as u64;
        for peer in self.clear_table(id) {
            games.clone().for_each(|game| self.peers.push(peer, Message::Closed { game }));
        }
        self.peers.games_changed();
    }

    /// Saves what is due and removes the table. Returns its peers, each of which has its last state.
    pub(super) fn clear_table(&mut self, id: u64) -> Vec<PeerId> {
        self.fan_out();
        self.set_timer(id, None);
        let Some(table) = self.tables.get_mut(&id) else { return Vec::new() };
        keeping::write_out(table, &self.store);
        let peers: Vec<_> = table.owners().chain(table.watchers.iter().copied()).collect();
        for &peer in &peers {
            if self.stop_attending(peer, id) {
                self.push_snapshots(peer, id);
            }
        }
        self.game_count -= self.tables.remove(&id).map_or(0, |table| table.seats.len());
        peers
    }

    pub(super) fn close(&mut self, peer: PeerId, game: Option<u64>) -> Result<(), Refusal> {
        let (spot, _) = self.find_own(peer, game)?;
        self.leave(peer, spot);
        Ok(())
    }

    /// Gives up every seat that the peer has at a table. Leaving a live match forfeits it.
    pub(super) fn leave(&mut self, peer: PeerId, spot: Spot) {
        self.stop_attending(peer, spot.table);
        let now = self.now;
        let table = self.table(spot.table);
        table.seats.iter_mut().filter(|seat| seat.owner == Some(peer)).for_each(|seat| seat.owner = None);
        table.catch_up(now);
        if table.is_live_match() && !table.is_waiting() {
            table.impose(spot.seat, Step::Forfeit(Some("left the match".into())));
        }
        let is_deserted = table.owners().next().is_none();
        self.publish(spot.table, None);
        if is_deserted {
            self.remove_table(spot.table);
        }
    }

    /// A peer's connection has gone. A game with a secret waits, paused, for its player.
    pub(super) fn drop_out(&mut self, peer: PeerId, id: u64) {
        let (now, expires) = (self.now, self.now.saturating_add(self.abandon_after));
        let table = self.table(id);
        let Some(seat) = table.seats.iter().position(|seat| seat.owner == Some(peer)) else {
            return self.set_watching(peer, id, false);
        };
        table.catch_up(now);
        match &mut table.role {
            Role::Solo(solo @ Solo { secret: Some(_), .. }) if !table.round.is_over() => {
                solo.expires = Some(expires);
                table.seats[seat].owner = None;
                table.impose(seat, Step::Pause);
                self.publish(id, None);
                self.peers.games_changed();
            }
            _ => self.leave(peer, Spot { table: id, seat }),
        }
    }

    /// The old connection may be dead without the engine knowing, so the secret outranks it.
    pub(super) fn reclaim(&mut self, peer: PeerId, game: Option<u64>, secret: &str) -> Result<Spot, Refusal> {
        let spot = self.look_at(peer, game)?;
        let table = self.table(spot.table);
        match &mut table.role {
            Role::Solo(solo) if solo.secret.as_deref() == Some(secret) => solo.expires = None,
            _ => return Err(Refusal::BadSecret),
        }
        let old = table.seats[0].owner.take();
        table.watchers.remove(&peer);
        table.impose(0, Step::Pause);
        self.publish(spot.table, None);
        if let Some(old) = old.filter(|&old| old != peer) {
            self.stop_attending(old, spot.table);
            self.peers.push(old, Message::Closed { game: spot.table });
        }
        self.table(spot.table).seats[0].owner = Some(peer);
        self.peers.games_changed();
        Ok(self.attend(peer, spot))
    }
}
