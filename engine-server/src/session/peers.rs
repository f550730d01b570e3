//! The connections as the session knows them: what each follows, and what is on its way to it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use minoline_protocol::messages::{self, Envelope, GamesChanged, Message};
use minoline_protocol::types::{GameId, PeerId};

use super::batch::Batch;
use super::ids::{ReplyTo, RoomId};
use super::output::{Broadcast, Output};
use super::refusal::Refusal;
use super::replay::Loader;
use crate::budget::{Budget, Charge};

/// When a room closes, each of its peers may have to be sent a last snapshot, however congested it is.
const BYTES_FOR_EACH_ROOM: usize = 1 << 10;
/// A peer with more rooms than this is taken to be a script.
const ROOMS_OF_A_PERSON: usize = 8;
const HELPED_SEEDS_KEPT: usize = 256;

/// How a peer is connected.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    /// The peer can come back through another connection.
    Socket,
    /// The engine is the peer's own, and ends with it.
    Private,
}

struct Peer {
    link: Link,
    /// The game that its commands are for by default.
    current_game: Option<GameId>,
    /// The rooms that it plays in or watches.
    rooms: BTreeSet<RoomId>,
    awaits_reply: bool,
    /// Whether it has so much left to read that it gets no more deltas.
    is_congested: bool,
    /// The rooms whose deltas it has missed, and of which it is therefore owed snapshots.
    missed: BTreeSet<RoomId>,
    /// A replay that it is part way through sending.
    upload: Option<Box<Loader>>,
    /// The room of the replay that it opened last, which may since have been closed.
    open_replay: Option<RoomId>,
    /// Its batch, unless a job has that.
    batch: Option<Box<Batch>>,
    /// The room that shows the first game of its batch.
    showcase: Option<RoomId>,
    /// The original seeds of the games with which it has last had help.
    helped_seeds: VecDeque<u64>,
    charge: Charge,
}

#[derive(Default)]
pub struct Peers {
    all: BTreeMap<PeerId, Peer>,
    last_id: u64,
    /// Those that asked to hear of the next change to the list of games.
    list_followers: BTreeSet<PeerId>,
    output: VecDeque<Output>,
}

/// Who is there, and what each follows.
impl Peers {
    pub fn add(&mut self, link: Link, budget: &Budget) -> PeerId {
        self.last_id += 1;
        let id = PeerId(self.last_id);
        let peer = Peer {
            link,
            current_game: None,
            rooms: BTreeSet::new(),
            awaits_reply: false,
            is_congested: false,
            missed: BTreeSet::new(),
            upload: None,
            open_replay: None,
            batch: None,
            showcase: None,
            helped_seeds: VecDeque::new(),
            charge: budget.empty_charge(),
        };
        self.all.insert(id, peer);
        id
    }

    /// Returns the rooms that the peer was in.
    pub fn remove(&mut self, id: PeerId) -> BTreeSet<RoomId> {
        self.list_followers.remove(&id);
        let Some(peer) = self.all.remove(&id) else { return BTreeSet::new() };
        if let Some(upload) = peer.upload {
            self.discard(upload);
        }
        peer.rooms
    }

    pub fn ids(&self) -> Vec<PeerId> {
        self.all.keys().copied().collect()
    }

    pub fn is_on_socket(&self, id: PeerId) -> bool {
        self.all.get(&id).is_some_and(|peer| peer.link == Link::Socket)
    }

    /// Whether the engine is the peer's own, and has no other peer and no game of it to keep on time.
    pub fn is_alone(&self, id: PeerId) -> bool {
        self.all.len() == 1 && self.all.get(&id).is_some_and(|peer| peer.link == Link::Private && peer.rooms.is_empty())
    }

    pub fn current_game(&self, id: PeerId) -> Option<GameId> {
        self.all.get(&id)?.current_game
    }

    pub fn set_current_game(&mut self, id: PeerId, game: GameId) {
        if let Some(peer) = self.all.get_mut(&id) {
            peer.current_game = Some(game);
        }
    }

    pub fn has_many_rooms(&self, id: PeerId) -> bool {
        self.all.get(&id).is_some_and(|peer| peer.rooms.len() > ROOMS_OF_A_PERSON)
    }

    pub fn enter_room(&mut self, id: PeerId, room: RoomId) {
        if let Some(peer) = self.all.get_mut(&id) {
            peer.rooms.insert(room);
            peer.charge.set(peer.rooms.len() * BYTES_FOR_EACH_ROOM);
        }
    }

    pub fn leave_room(&mut self, id: PeerId, room: RoomId) {
        if let Some(peer) = self.all.get_mut(&id) {
            peer.rooms.remove(&room);
            peer.missed.remove(&room);
            peer.charge.set(peer.rooms.len() * BYTES_FOR_EACH_ROOM);
        }
    }

    pub fn take_upload(&mut self, id: PeerId) -> Option<Box<Loader>> {
        self.all.get_mut(&id)?.upload.take()
    }

    pub fn keep_upload(&mut self, id: PeerId, upload: Box<Loader>) {
        if let Some(peer) = self.all.get_mut(&id) {
            peer.upload = Some(upload);
        }
    }

    pub fn open_replay(&self, id: PeerId) -> Option<RoomId> {
        self.all.get(&id)?.open_replay
    }

    pub fn set_open_replay(&mut self, id: PeerId, room: RoomId) {
        if let Some(peer) = self.all.get_mut(&id) {
            peer.open_replay = Some(room);
        }
    }

    pub fn take_batch(&mut self, id: PeerId) -> Option<Box<Batch>> {
        self.all.get_mut(&id)?.batch.take()
    }

    pub fn keep_batch(&mut self, id: PeerId, batch: Box<Batch>) {
        if let Some(peer) = self.all.get_mut(&id) {
            peer.batch = Some(batch);
        }
    }

    pub fn showcase(&self, id: PeerId) -> Option<RoomId> {
        self.all.get(&id)?.showcase
    }

    pub fn set_showcase(&mut self, id: PeerId, room: Option<RoomId>) {
        if let Some(peer) = self.all.get_mut(&id) {
            peer.showcase = room;
        }
    }

    pub fn rooms(&self, id: PeerId) -> impl Iterator<Item = RoomId> {
        self.all.get(&id).into_iter().flat_map(|peer| peer.rooms.iter().copied())
    }

    pub fn note_help(&mut self, id: PeerId, seed: u64) {
        if let Some(peer) = self.all.get_mut(&id) {
            peer.helped_seeds.retain(|&other| other != seed);
            peer.helped_seeds.push_front(seed);
            peer.helped_seeds.truncate(HELPED_SEEDS_KEPT);
        }
    }

    pub fn has_had_help_with(&self, id: PeerId, seed: u64) -> bool {
        self.all.get(&id).is_some_and(|peer| peer.helped_seeds.contains(&seed))
    }

    pub fn follow_list(&mut self, id: PeerId) {
        self.list_followers.insert(id);
    }
}

/// Replies and pushes.
impl Peers {
    pub fn expect_reply(&mut self, id: PeerId) {
        if let Some(peer) = self.all.get_mut(&id) {
            peer.awaits_reply = true;
        }
    }

    pub fn awaits_reply(&self, id: PeerId) -> bool {
        self.all.get(&id).is_some_and(|peer| peer.awaits_reply)
    }

    pub fn reply(&mut self, reply_to: &ReplyTo, message: Message) {
        if let Some(peer) = self.all.get_mut(&reply_to.peer) {
            peer.awaits_reply = false;
        }
        self.send(reply_to.peer, Envelope::reply(message, reply_to.id.clone()));
    }

    pub fn refuse(&mut self, reply_to: &ReplyTo, refusal: &Refusal) {
        let mut error = messages::Refusal::default();
        error.code = refusal.code().into();
        error.message = format!("line {}: {refusal}", reply_to.line);
        self.reply(reply_to, Message::Error(error));
    }

    /// Sends a push even to a congested peer, so it is only for those that cannot pile up.
    pub fn push(&mut self, id: PeerId, message: Message) {
        self.send(id, Envelope::push(message));
    }

    pub fn send(&mut self, id: PeerId, envelope: Envelope) {
        self.output.push_back(Output::Direct(id, envelope));
    }

    pub fn broadcast(&mut self, watchers: Vec<PeerId>, message: Message) {
        if !watchers.is_empty() {
            self.output.push_back(Output::Broadcast(Broadcast { watchers, envelope: Envelope::push(message) }));
        }
    }

    pub fn announce_list_change(&mut self) {
        let followers = std::mem::take(&mut self.list_followers);
        self.broadcast(followers.into_iter().collect(), Message::GamesChanged(GamesChanged::default()));
    }

    pub fn log(&mut self, line: String) {
        self.output.push_back(Output::Log(line));
    }

    pub fn discard(&mut self, large: Box<dyn Send>) {
        self.output.push_back(Output::Discard(large));
    }

    pub fn next_output(&mut self) -> Option<Output> {
        self.output.pop_front()
    }
}

/// Peers that read too slowly.
impl Peers {
    pub fn set_congested(&mut self, id: PeerId, is_congested: bool) {
        if let Some(peer) = self.all.get_mut(&id) {
            peer.is_congested = is_congested;
        }
    }

    pub fn is_congested(&self, id: PeerId) -> bool {
        self.all.get(&id).is_some_and(|peer| peer.is_congested)
    }

    /// Returns whether the peer can take a delta of `room`. If it cannot, it is noted as having missed one.
    pub fn offer_delta(&mut self, id: PeerId, room: RoomId) -> bool {
        let Some(peer) = self.all.get_mut(&id) else { return false };
        if peer.is_congested {
            peer.missed.insert(room);
        }
        !peer.missed.contains(&room)
    }

    /// Returns whether the peer has missed deltas of `room`. The caller then owes it snapshots.
    pub fn take_missed(&mut self, id: PeerId, room: RoomId) -> bool {
        self.all.get_mut(&id).is_some_and(|peer| peer.missed.remove(&room))
    }

    /// Returns any room whose deltas the peer has missed, unless it is congested. The caller then owes it snapshots.
    pub fn take_next_missed(&mut self, id: PeerId) -> Option<RoomId> {
        let peer = self.all.get_mut(&id)?;
        if peer.is_congested { None } else { peer.missed.pop_first() }
    }
}
