//! What follows every change to a room: first it is stored, and then its peers are told.

use minoline_protocol::messages::{Delta, Message, Placement};
use minoline_protocol::types::{Clock, PeerId, Status};

use super::thinking::think_if_needed;
use crate::budget::Need;
use crate::session::agenda::Answer;
use crate::session::ids::{ReplyTo, RoomId};
use crate::session::job::{Job, Persist, Stage};
use crate::session::parts::Parts;
use crate::session::peers::Peers;
use crate::session::refusal::Refusal;
use crate::session::room::Room;
use crate::session::timers::Audience;

/// A lock must reach the file before its player sees it, so the room is held while that is written.
pub fn persist(parts: &mut Parts, id: RoomId) {
    if let Some(room) = parts.rooms.get_mut(id)
        && let Some(work) = room.job_before_publishing()
    {
        hold_for(parts, id, work);
    }
}

pub fn hold_for(parts: &mut Parts, id: RoomId, mut work: Persist) {
    let Some(room) = parts.rooms.get_mut(id) else { return };
    let is_for_person = audience(&parts.peers, room) == Audience::Person;
    work.is_urgent = is_for_person;
    if work.replay.is_some() && matches!(work.stage, Stage::Running) {
        let need = if is_for_person { Need::Game } else { Need::Extra };
        work.lacks_file_slot = room.reserve_file_slot(&parts.open_files, need).is_err();
    }

    parts.agenda.hold(id);
    parts.jobs.add(Job::Persist(id, Box::new(work)));
}

pub fn publish(parts: &mut Parts, id: RoomId, answer: Answer) {
    let Some(room) = parts.rooms.get_mut(id) else {
        // Only a fault closes a room between a change and its publication.
        if let Some(reply_to) = answer.reply_to() {
            parts.peers.refuse(reply_to, &Refusal::Fault);
        }
        return;
    };
    let peers = &mut parts.peers;
    match answer {
        Answer::None => publish_changes(peers, room, None),
        Answer::Delta { reply_to, seat, moves } => publish_as_reply(peers, room, &reply_to, seat, moves),
        Answer::Welcome { reply_to, seat } => {
            publish_changes(peers, room, Some(reply_to.peer));
            welcome(peers, room, &reply_to, seat);
        }
    }
    room.update_charge();
    match room.next_deadline() {
        Some(deadline) => parts.timers.set(id, deadline, audience(peers, room)),
        None => parts.timers.cancel(id),
    }
    // On a manual clock the bot thinks only when a command takes the time past the start of its piece.
    if room.clock() == Clock::Realtime {
        think_if_needed(parts, id, None);
    }
}

fn audience(peers: &Peers, room: &Room) -> Audience {
    let is_watched = !room.seats().watchers().is_empty();
    let is_scripted = room.seats().owners().all(|owner| peers.has_many_rooms(owner));
    if is_scripted && !is_watched { Audience::Script } else { Audience::Person }
}

/// Pushes a delta of each game that has changed to all but the `newcomer`.
fn publish_changes(peers: &mut Peers, room: &mut Room, newcomer: Option<PeerId>) {
    if !room.feed().has_started() {
        room.start_feed();
        peers.announce_list_change();
        return;
    }
    let mut for_watchers = Vec::new();
    for seat in (0..room.seats().count()).rev() {
        for_watchers.extend(publish_game(peers, room, seat, newcomer));
    }
    broadcast(peers, room, for_watchers);
}

/// The reply comes last, so that whoever has read it has read all that the command caused.
fn publish_as_reply(
    peers: &mut Peers,
    room: &mut Room,
    reply_to: &ReplyTo,
    seat: usize,
    moves: Option<Vec<Placement>>,
) {
    let mut for_watchers = Vec::new();
    if room.seats().count() == 2 {
        for_watchers.extend(publish_game(peers, room, 1 - seat, None));
    }
    // A delta is of no use to a peer that lacks the state before it.
    if peers.take_missed(reply_to.peer, room.id()) {
        push_snapshots(peers, room, reply_to.peer);
    }

    let status_before = published_status(room, seat);
    let mut delta = room.publish(seat);
    for_watchers.extend(push_to_players(peers, room, seat, &delta, Some(reply_to.peer)));
    delta.moves = moves;
    peers.reply(reply_to, Message::Delta(delta));

    if published_status(room, seat) != status_before {
        peers.announce_list_change();
    }
    broadcast(peers, room, for_watchers);
}

/// Pushes a game's delta to the players if it has changed. Returns the push for the watchers.
fn publish_game(peers: &mut Peers, room: &mut Room, seat: usize, except: Option<PeerId>) -> Option<Message> {
    let status_before = published_status(room, seat);
    let delta = room.publish_if_changed(seat)?;
    let for_watchers = push_to_players(peers, room, seat, &delta, except);
    if published_status(room, seat) != status_before {
        peers.announce_list_change();
    }
    for_watchers
}

fn published_status(room: &Room, seat: usize) -> Option<Status> {
    room.feed().state(seat).map(|state| state.status)
}

/// Returns the same push for the watchers, if there are any. They get it after all the players' messages.
fn push_to_players(
    peers: &mut Peers,
    room: &Room,
    seat: usize,
    delta: &Delta,
    except: Option<PeerId>,
) -> Option<Message> {
    for player in room.seats().owners() {
        if Some(player) != except && peers.offer_delta(player, room.id()) {
            peers.push(player, room.feed().as_push(seat, delta));
        }
    }
    let watchers = room.seats().watchers().len();
    if watchers == 0 { None } else { Some(room.feed().as_broadcast(seat, delta, watchers)) }
}

fn broadcast(peers: &mut Peers, room: &Room, pushes: Vec<Message>) {
    for push in pushes {
        let mut watchers: Vec<_> = room.seats().watchers().iter().copied().collect();
        watchers.retain(|&watcher| peers.offer_delta(watcher, room.id()));
        peers.broadcast(watchers, push);
    }
}

/// Answers a peer that has sat down or begun to watch. In a match it needs the other game too.
pub fn welcome(peers: &mut Peers, room: &Room, reply_to: &ReplyTo, seat: usize) {
    let peer = reply_to.peer;
    peers.take_missed(peer, room.id());
    if room.seats().count() == 2 {
        peers.push(peer, Message::Snapshot(room.feed().snapshot(1 - seat)));
    }

    let mut snapshot = room.feed().snapshot(seat);
    if let Some(solo) = room.solo()
        && room.seats().owner(seat) == Some(peer)
    {
        snapshot.secret = solo.secret.clone();
    }
    peers.reply(reply_to, Message::Snapshot(snapshot));
}

/// Sends a peer snapshots in place of the deltas that it missed.
pub fn push_snapshots(peers: &mut Peers, room: &Room, peer: PeerId) {
    for seat in 0..room.seats().count() {
        peers.push(peer, Message::Snapshot(room.feed().snapshot(seat)));
    }
}
