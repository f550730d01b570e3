//! Commands in, messages out. It knows nothing of sockets, and is told the time.

mod convert;
mod dispatch;
mod keeping;
mod listing;
mod matches;
mod peers;
mod playback;
mod publish;
mod recorder;
mod refusal;
mod replays;
mod search;
mod seating;
mod solo;
mod spec;
mod steer;
mod table;
#[cfg(test)]
mod tests;
mod timeline;
mod view;
mod watching;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use minoline_protocol::wire::{Envelope, Hello, Message};

pub use peers::PeerId;
use peers::Peers;
use publish::Post;
pub use refusal::Refusal;
pub use spec::parse_queue;
use table::{Role, Solo, Table};

use crate::Config;
use crate::store::Store;

pub struct Session {
    /// By the number of their first game.
    tables: BTreeMap<u64, Box<Table>>,
    game_count: usize,
    last_game: u64,
    peers: Peers,
    /// When each table next needs attention.
    timers: BTreeSet<(Duration, u64)>,
    post: Post,
    store: Store,
    hello: Hello,
    max_games: usize,
    abandon_after: Duration,
    /// The time since the engine started.
    now: Duration,
}

/// A game's table, and its seat there.
#[derive(Clone, Copy)]
struct Spot {
    table: u64,
    seat: usize,
}

impl Session {
    /// `socket` is where the engine listens, for `hello`.
    pub fn new(config: &Config, socket: Option<String>) -> Self {
        Self {
            tables: BTreeMap::new(),
            game_count: 0,
            last_game: 0,
            peers: Peers::default(),
            timers: BTreeSet::new(),
            post: Post::default(),
            store: Store::new(config.data_dir.clone()),
            hello: view::hello(socket),
            max_games: config.max_games,
            abandon_after: config.abandon_after,
            now: Duration::ZERO,
        }
    }

    pub fn set_time(&mut self, now: Duration) {
        self.now = now;
    }

    pub fn connect(&mut self, on_socket: bool) -> PeerId {
        let peer = self.peers.add(on_socket);
        self.peers.send(peer, &Envelope::reply(Message::Hello(self.hello.clone()), None));
        peer
    }

    pub fn disconnect(&mut self, peer: PeerId) {
        for table in self.peers.remove(peer).into_iter().flat_map(|gone| gone.tables) {
            self.drop_out(peer, table);
        }
    }

    /// Saves what is due and tells every peer.
    pub fn shut_down(&mut self, reason: &str) {
        while let Some(&table) = self.tables.keys().next() {
            self.sync(table);
            self.clear_table(table);
        }
        for peer in self.peers.ids() {
            self.peers.push(peer, Message::Bye { reason: reason.into() });
        }
    }

    pub fn next_wake(&self) -> Option<Duration> {
        self.timers.first().map(|&(at, _)| at)
    }

    pub fn run_timers(&mut self) {
        while let Some(&(_, id)) = self.timers.first().filter(|&&(at, _)| at <= self.now) {
            let now = self.now;
            match self.table(id).role {
                Role::Solo(Solo { expires: Some(expires), .. }) if expires <= now => self.remove_table(id),
                _ => self.sync(id),
            }
        }
    }

    /// Whether a peer's next command may be handled. One that does not read is not read from.
    pub fn has_room(&mut self, peer: PeerId) -> bool {
        self.peers.get(peer).is_some_and(|peer| peer.has_room())
    }

    pub fn has_output(&self) -> bool {
        self.peers.has_output() || self.owes_watchers()
    }

    pub fn next_to_flush(&mut self) -> Option<PeerId> {
        self.peers.next_to_flush()
    }

    pub fn outbox(&mut self, peer: PeerId) -> &[u8] {
        self.peers.get(peer).map_or(&[], |peer| &peer.outbox)
    }

    /// Notes that the first `count` bytes of a peer's outbox have been written.
    pub fn sent(&mut self, id: PeerId, count: usize) {
        let Some(peer) = self.peers.get(id) else { return };
        peer.outbox.drain(..count);
        if peer.outbox.is_empty() {
            peer.outbox.shrink_to(2 * count.max(512));
        }
        if peer.has_room() && !peer.behind.is_empty() {
            self.bring_up_to_date(id);
        }
    }

    /// A table that is known to exist.
    fn table(&mut self, id: u64) -> &mut Table {
        self.tables.get_mut(&id).expect("a table's number is forgotten everywhere when it is removed")
    }

    /// The game that a command names, or else the peer's current one, with its table.
    fn find(&mut self, peer: PeerId, game: Option<u64>) -> Result<(Spot, &mut Table), Refusal> {
        let Some(game) = game.or_else(|| self.peers.get(peer)?.current) else { return Err(Refusal::NoCurrentGame) };
        match self.tables.range_mut(..=game).next_back() {
            Some((&id, table)) if game - id < table.seats.len() as u64 => {
                Ok((Spot { table: id, seat: (game - id) as usize }, table))
            }
            _ => Err(Refusal::NoGame(game)),
        }
    }

    fn find_own(&mut self, peer: PeerId, game: Option<u64>) -> Result<(Spot, &mut Table), Refusal> {
        let (spot, table) = self.find(peer, game)?;
        if table.seats[spot.seat].owner == Some(peer) {
            Ok((spot, table))
        } else {
            Err(Refusal::NotOwner(table.game_id(spot.seat)))
        }
    }
}
