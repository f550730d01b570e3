//! The session as its drivers see it: the event loop, the in-process engine and the tests.

use std::collections::BTreeSet;
use std::time::Duration;

use minoline_protocol::codec::Received;
use minoline_protocol::messages::{Bye, Envelope, Hello, Message};
use minoline_protocol::types::{GameId, PeerId, State};

use super::agenda::{Agenda, Task};
use super::commands;
use super::ids::ReplyTo;
use super::job::{FinishedJob, Job, JobQueue};
use super::output::{self, Output};
use super::parts::{Parts, Random};
use super::peers::{Link, Peers};
use super::rooms::Rooms;
use super::timers::Timers;

pub struct Settings {
    /// Where the engine listens, which `hello` tells.
    pub socket: Option<String>,
    pub max_games: usize,
    /// How long a real-time game waits for its player to come back.
    pub abandon_after: Duration,
    pub random: fn() -> Result<u64, getrandom::Error>,
}

/// All games and all peers of one engine.
///
/// A driver tells it what happens through the `handle_` methods, with `now` as the time since the
/// engine started. After each of them it must
///
/// 1. deliver what [`poll_output`](Self::poll_output) returns, in order;
/// 2. have what [`poll_job`](Self::poll_job) returns done, and pass each result to
///    [`handle_finished_job`](Self::handle_finished_job);
/// 3. call [`handle_timeout`](Self::handle_timeout) when [`poll_deadline`](Self::poll_deadline) has passed.
pub struct Session {
    parts: Parts,
    hello: Hello,
    abandon_after: Duration,
    /// The peers whose connections ended while a command of theirs was under way. They are removed
    /// once it is answered, so that no command has to reckon with its peer being gone.
    departing: BTreeSet<PeerId>,
    phase: Phase,
}

enum Phase {
    Serving,
    ShuttingDown { reason: String },
    ShutDown,
}

impl Session {
    pub fn new(settings: Settings) -> Self {
        let parts = Parts {
            now: Duration::ZERO,
            peers: Peers::default(),
            rooms: Rooms::new(settings.max_games),
            agenda: Agenda::default(),
            timers: Timers::default(),
            jobs: JobQueue::default(),
            random: Random(settings.random),
        };
        Self {
            parts,
            hello: output::hello(settings.socket),
            abandon_after: settings.abandon_after,
            departing: BTreeSet::new(),
            phase: Phase::Serving,
        }
    }

    pub fn handle_connect(&mut self, link: Link) -> PeerId {
        let peer = self.parts.peers.add(link);
        self.parts.peers.send(peer, Envelope::reply(Message::Hello(self.hello.clone()), None));
        peer
    }

    /// The peer must not be [awaiting a reply](Self::awaits_reply). That keeps its replies in order.
    pub fn handle_request(&mut self, now: Duration, peer: PeerId, received: Received) {
        let reply_to = ReplyTo { peer, id: received.id, line: received.line };
        self.parts.now = now;
        self.parts.peers.expect_reply(peer);

        let dispatched = match received.request {
            Ok(request) => commands::dispatch(&mut self.parts, &self.hello, &reply_to, request),
            Err(error) => Err(error.into()),
        };
        if let Err(refusal) = dispatched {
            self.parts.peers.refuse(&reply_to, &refusal);
        }
        self.run_tasks();
    }

    pub fn handle_disconnect(&mut self, now: Duration, peer: PeerId) {
        self.parts.now = now;
        if self.awaits_reply(peer) {
            self.departing.insert(peer);
            return;
        }
        for room in self.parts.peers.rooms(peer) {
            self.parts.agenda.add(room, Task::Disconnect(peer));
        }
        self.parts.peers.remove(peer);
        self.run_tasks();
    }

    /// A peer that has too much left to read misses deltas from now on.
    pub fn handle_congested(&mut self, peer: PeerId) {
        self.parts.peers.set_congested(peer, true);
    }

    /// A congested peer has read on, and gets snapshots in place of the deltas that it missed.
    pub fn handle_drained(&mut self, peer: PeerId) {
        self.parts.peers.set_congested(peer, false);
        while let Some(id) = self.parts.peers.take_next_missed(peer) {
            if let Some(room) = self.parts.rooms.get(id) {
                commands::push_snapshots(&mut self.parts.peers, room, peer);
            }
        }
    }

    /// Ticks the one room whose deadline passed first, so that output is delivered between rooms.
    pub fn handle_timeout(&mut self, now: Duration) {
        self.parts.now = now;
        if let Some(room) = self.parts.timers.take_due(now) {
            self.parts.agenda.add(room, Task::Tick);
            self.run_tasks();
        }
    }

    pub fn handle_finished_job(&mut self, now: Duration, job: FinishedJob) {
        self.parts.now = now;
        self.parts.jobs.note_finished();
        commands::finish_job(&mut self.parts, job);
        self.run_tasks();

        for peer in std::mem::take(&mut self.departing) {
            self.handle_disconnect(now, peer);
        }
        self.go_on_shutting_down();
    }

    /// Starts to store and remove every room. From here on the driver passes in finished jobs alone,
    /// until the session [has shut down](Self::has_shut_down).
    pub fn handle_shutdown(&mut self, now: Duration, reason: &str) {
        self.parts.now = now;
        self.phase = Phase::ShuttingDown { reason: reason.into() };
        self.close_all_rooms();
        self.go_on_shutting_down();
    }

    /// Ends a shutdown without the jobs that are still out.
    pub fn handle_shutdown_timeout(&mut self) {
        self.parts
            .peers
            .log("a file does not answer, so the engine ends without it; a recording may be cut short".into());
        self.say_goodbye();
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.parts.peers.next_output()
    }

    pub fn poll_job(&mut self) -> Option<Job> {
        self.parts.jobs.hand_out()
    }

    pub fn poll_deadline(&self) -> Option<Duration> {
        self.parts.timers.earliest()
    }

    /// Whether the peer's last command is still waiting for a job.
    pub fn awaits_reply(&self, peer: PeerId) -> bool {
        self.parts.peers.awaits_reply(peer)
    }

    pub fn has_shut_down(&self) -> bool {
        matches!(self.phase, Phase::ShutDown)
    }

    pub fn hello(&self) -> &Hello {
        &self.hello
    }

    /// The state of a game as it was last published.
    pub fn state(&self, game: GameId) -> Option<&State> {
        let at = self.parts.rooms.find_game(game)?;
        self.parts.rooms.get(at.room)?.feed().state(at.seat)
    }

    fn run_tasks(&mut self) {
        while let Some((room, task)) = self.parts.agenda.next() {
            let parts = &mut self.parts;
            match task {
                Task::Command { reply_to, seat, command } => {
                    commands::run_in_room(parts, room, seat, &reply_to, *command)
                }
                Task::Tick => commands::tick(parts, room),
                Task::Leave { peer, seat } => commands::leave(parts, room, seat, peer),
                Task::Disconnect(peer) => commands::disconnect(parts, room, peer, self.abandon_after),
                Task::Close => commands::close(parts, room),
                Task::Persist => commands::persist(parts, room),
                Task::Publish(answer) => commands::publish(parts, room, answer),
                Task::WriteOut => commands::write_out(parts, room),
                Task::Remove if matches!(self.phase, Phase::Serving) => commands::remove_and_announce(parts, room),
                // The `bye` that follows stands for a `closed` of every game.
                Task::Remove => drop(commands::remove(parts, room)),
                Task::Acknowledge(reply_to) => commands::acknowledge(&mut parts.peers, &reply_to),
            }
        }
    }

    fn close_all_rooms(&mut self) {
        for room in self.parts.rooms.iter() {
            self.parts.agenda.add(room.id(), Task::Tick);
            self.parts.agenda.add(room.id(), Task::Close);
        }
        self.run_tasks();
    }

    fn go_on_shutting_down(&mut self) {
        if !matches!(self.phase, Phase::ShuttingDown { .. }) || !self.parts.jobs.is_idle() {
            return;
        }
        // A job that was out when the shutdown began may have opened another room.
        self.close_all_rooms();
        if self.parts.jobs.is_idle() {
            self.say_goodbye();
        }
    }

    fn say_goodbye(&mut self) {
        let Phase::ShuttingDown { reason } = std::mem::replace(&mut self.phase, Phase::ShutDown) else { return };
        let mut bye = Bye::default();
        bye.reason = reason;
        for peer in self.parts.peers.ids() {
            self.parts.peers.push(peer, Message::Bye(bye.clone()));
        }
    }
}
