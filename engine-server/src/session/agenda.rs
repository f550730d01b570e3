//! What each room has to do next, in order.
//!
//! A change to a room is stored before it is published, and storing is a job that takes time. While
//! that job is out the room is *held*: its tasks wait here, and every other room goes on.

use std::collections::BTreeMap;

use minoline_protocol::commands::Command;
use minoline_protocol::messages::Placement;
use minoline_protocol::types::PeerId;

use super::bot_seat::{Plan, Wish};
use super::convert::GameCommand;
use super::ids::{ReplyTo, RoomId};
use super::job::LongJob;
use crate::budget::Charge;

/// One thing for a room to do.
pub enum Task {
    /// Carry out a peer's command on the game in `seat`.
    Command { reply_to: ReplyTo, seat: usize, command: Box<Command> },
    /// Take the next steps of a long command.
    Play(Box<Play>),
    /// Give the bot the plan that a job has made.
    TakeThought(Box<Thought>),
    /// Bring a real-time room up to the present.
    Tick,
    /// Take a player out of the room. In a live match, the game in `seat` is forfeited.
    Leave { peer: PeerId, seat: usize },
    /// Deal with the loss of a player's or a watcher's connection.
    Disconnect(PeerId),
    /// End the room, whoever is in it.
    Close,
    /// Store what must be on disk before anyone sees it.
    Persist,
    /// Send what has changed to the players and the watchers.
    Publish(Answer),
    /// Store all that is recorded, because the room is about to go.
    WriteOut,
    /// Remove the room, and tell those who are still in it.
    Remove,
    /// Take the rank from this peer's games, because it has asked for help with them.
    Unrank(PeerId),
    /// Go on towards that help, now that the tasks before this one are done.
    Help(Box<Help>),
    /// Answer `ok`, now that the tasks before this one are done.
    Acknowledge(ReplyTo),
}

impl Task {
    /// The command that this task is to answer, or to take further.
    pub fn reply_to(&self) -> Option<&ReplyTo> {
        match self {
            Self::Command { reply_to, .. } | Self::Acknowledge(reply_to) => Some(reply_to),
            Self::Play(play) => Some(&play.reply_to),
            Self::TakeThought(thought) => thought.waiting.as_ref().map(|play| &play.reply_to),
            Self::Publish(answer) => answer.reply_to(),
            _ => None,
        }
    }
}

/// A command that is being played.
pub struct Play {
    pub reply_to: ReplyTo,
    pub seat: usize,
    pub command: GameCommand,
    pub _charge: Option<Charge>,
}

/// A hint or a solve that may start only once it has cost these rooms their rank.
pub struct Help {
    pub job: LongJob,
    pub peer: PeerId,
    pub rooms: Vec<RoomId>,
}

/// What came of the bot's thinking.
pub struct Thought {
    /// There is none if the wish had lapsed, or after a fault.
    pub plan: Option<Plan>,
    pub wish: Wish,
    pub waiting: Option<Play>,
}

/// How a publication answers the command that caused it.
pub enum Answer {
    /// No command is waiting.
    None,
    /// The reply is the delta of the game in `seat`, even if that is empty.
    Delta { reply_to: ReplyTo, seat: usize, moves: Option<Vec<Placement>> },
    /// The peer has only just arrived, so it gets snapshots in place of deltas.
    Welcome { reply_to: ReplyTo, seat: usize },
}

impl Answer {
    pub fn reply_to(&self) -> Option<&ReplyTo> {
        match self {
            Self::None => None,
            Self::Delta { reply_to, .. } | Self::Welcome { reply_to, .. } => Some(reply_to),
        }
    }
}

#[derive(Default)]
pub struct Agenda {
    /// The tasks that can run, with the next one on top.
    stack: Vec<(RoomId, Task)>,
    /// The tasks that were added since the last call of `next`, in their order.
    added: Vec<(RoomId, Task)>,
    /// The held rooms, each with the tasks that wait for it.
    held: BTreeMap<RoomId, Vec<Task>>,
}

impl Agenda {
    /// What a task adds runs straight after it, so nothing comes between a change and its publication.
    pub fn add(&mut self, room: RoomId, task: Task) {
        self.added.push((room, task));
    }

    /// Adds what follows every change to a room.
    pub fn persist_and_publish(&mut self, room: RoomId, answer: Answer) {
        self.add(room, Task::Persist);
        self.add(room, Task::Publish(answer));
    }

    /// Returns the next task of a room that is not held.
    pub fn next(&mut self) -> Option<(RoomId, Task)> {
        self.stack.extend(self.added.drain(..).rev());
        loop {
            let (room, task) = self.stack.pop()?;
            match self.held.get_mut(&room) {
                Some(waiting) => waiting.push(task),
                None => return Some((room, task)),
            }
        }
    }

    pub fn hold(&mut self, room: RoomId) {
        self.held.entry(room).or_default();
    }

    pub fn is_held(&self, room: RoomId) -> bool {
        self.held.contains_key(&room)
    }

    pub fn release(&mut self, room: RoomId) {
        for task in self.held.remove(&room).unwrap_or_default() {
            self.add(room, task);
        }
    }
}
