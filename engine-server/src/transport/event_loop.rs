//! The one event loop. It waits for nothing but events, and gives every peer its turn.

use std::io::{self, ErrorKind};
use std::time::{Duration, Instant};

use minoline_protocol::codec::write_line;
use minoline_protocol::types::PeerId;
use mio::{Events, Poll, Token};

use super::connection::Connection;
use super::connections::{Connections, Urgency};
use super::listener::{Accepted, Listener};
use super::outbox::Outbox;
use super::stream::Stream;
use crate::jobs::Workers;
use crate::log::log;
use crate::session::{Link, Output, Session};

// A peer's token is its number, and peers are numbered from 1.
pub const LISTENER: Token = Token(0);
pub const SIGNALS: Token = Token(usize::MAX - 1);
pub const JOBS: Token = Token(usize::MAX - 2);

/// How long one peer's commands may keep the loop. It is short, so that the others soon get their
/// turn, and so that a script reads the start of a batch while the rest is handled.
const TURN: Duration = Duration::from_micros(100);
/// How many watchers are written to, and how many peers accepted, before the loop looks for commands again.
const WATCHERS_IN_A_ROW: usize = 16;
const ACCEPTS_IN_A_ROW: usize = 64;
/// How long the end of the engine waits for each last job, which a dead disk may never finish.
const JOB_PATIENCE: Duration = Duration::from_secs(10);
/// How long peers get to take their last messages.
const FAREWELL: Duration = Duration::from_secs(1);

/// Why the engine ends.
pub struct Ending {
    /// What the peers are told.
    pub reason: &'static str,
    pub stdio_error: Option<io::Error>,
}

pub struct EventLoop {
    poll: Poll,
    events: Events,
    session: Session,
    workers: Workers,
    listener: Option<Listener>,
    connections: Connections,
    /// The engine ends when this peer's connection does.
    stdio: Option<PeerId>,
    started: Instant,
    read_buffer: Vec<u8>,
    ending: Option<Ending>,
}

/// Running.
impl EventLoop {
    pub fn new(poll: Poll, session: Session, workers: Workers, listener: Option<Listener>) -> Self {
        Self {
            poll,
            events: Events::with_capacity(256),
            session,
            workers,
            listener,
            connections: Connections::default(),
            stdio: None,
            started: Instant::now(),
            read_buffer: vec![0; 64 << 10],
            ending: None,
        }
    }

    pub fn add_stdio(&mut self, stream: Stream) -> io::Result<()> {
        self.stdio = Some(self.add(stream, Link::Private)?);
        Ok(())
    }

    pub fn run(mut self) -> io::Result<Ending> {
        loop {
            self.wait(self.next_deadline())?;
            self.finish_jobs();
            self.accept();
            self.run_timers();
            self.give_turns(Urgency::Player, usize::MAX);
            self.give_turns(Urgency::Watcher, WATCHERS_IN_A_ROW);

            if let Some(ending) = self.ending.take() {
                self.shut_down(ending.reason)?;
                return Ok(ending);
            }
        }
    }

    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn next_deadline(&self) -> Option<Instant> {
        let is_anyone_due =
            self.connections.count_due(Urgency::Player) + self.connections.count_due(Urgency::Watcher) > 0;
        if is_anyone_due {
            return Some(self.started);
        }
        let accept = self.listener.as_ref().and_then(Listener::next_accept);
        let timer = self.session.poll_deadline().and_then(|time| self.started.checked_add(time));
        [accept, timer].into_iter().flatten().min()
    }

    /// Sleeps until an event or the deadline. Events are only noted here, and used up later in fair shares.
    fn wait(&mut self, deadline: Option<Instant>) -> io::Result<()> {
        let timeout = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        match self.poll.poll(&mut self.events, timeout) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            result => result?,
        }
        for event in &self.events {
            match event.token() {
                SIGNALS => self.ending = Some(Ending { reason: "the engine was asked to stop", stdio_error: None }),
                // Waking the loop is all that this event is for.
                JOBS => {}
                LISTENER => {
                    if let Some(listener) = &mut self.listener {
                        listener.note_readable();
                    }
                }
                Token(number) => {
                    if let Some(connection) = self.connections.make_due(PeerId(number as u64), Urgency::Player) {
                        connection.note_event(event);
                    }
                }
            }
        }
        Ok(())
    }

    /// Returns whether any job had finished.
    fn finish_jobs(&mut self) -> bool {
        let mut any_finished = false;
        while let Some(job) = self.workers.take_finished() {
            self.session.handle_finished_job(self.now(), job);
            self.poll_session();
            any_finished = true;
        }
        any_finished
    }

    fn run_timers(&mut self) {
        let now = self.now();
        while self.session.poll_deadline().is_some_and(|deadline| deadline <= now) {
            self.session.handle_timeout(now);
            self.poll_session();
        }
    }

    /// Hands the session's jobs to the workers, and its output to the outboxes.
    fn poll_session(&mut self) {
        while let Some(job) = self.session.poll_job() {
            self.workers.start(job);
        }
        while let Some(output) = self.session.poll_output() {
            match output {
                Output::Direct(peer, envelope) => {
                    self.send(peer, Urgency::Player, |outbox| outbox.add_message(&envelope))
                }
                Output::Broadcast(broadcast) => {
                    let mut line = Vec::new();
                    write_line(&mut line, &broadcast.envelope);
                    for watcher in broadcast.watchers {
                        self.send(watcher, Urgency::Watcher, |outbox| outbox.add_line(&line));
                    }
                }
                Output::Log(line) => log(line),
            }
        }
    }

    fn send(&mut self, peer: PeerId, urgency: Urgency, add: impl FnOnce(&mut Outbox)) {
        let Some(connection) = self.connections.make_due(peer, urgency) else { return };
        add(connection.outbox_mut());
        if connection.outbox().is_full() {
            self.session.handle_congested(peer);
        }
    }
}

/// The turns of the peers.
impl EventLoop {
    /// A peer that becomes due meanwhile waits for the next pass, so that events are noted in between.
    fn give_turns(&mut self, urgency: Urgency, at_most: usize) {
        for _ in 0..self.connections.count_due(urgency).min(at_most) {
            self.run_timers();
            if let Some(peer) = self.connections.next_due(urgency)
                && let Err(error) = self.give_turn(peer)
            {
                self.remove(peer, Some(error));
            }
        }
    }

    /// A turn is at most one read, commands until the time is up, and one write.
    fn give_turn(&mut self, peer: PeerId) -> io::Result<()> {
        self.handle_commands(peer)?;
        self.connections.end_turn(peer);
        self.flush(peer)?;

        let Some(connection) = self.connections.get_mut(peer) else { return Ok(()) };
        // A peer that waits is due again when its reply comes, or when it can take more bytes.
        if self.session.awaits_reply(peer) || connection.outbox().is_full() {
            return Ok(());
        }
        if connection.may_have_input() {
            self.connections.make_due(peer, Urgency::Player);
        } else if connection.has_input_ended() && connection.outbox().bytes().is_empty() {
            self.remove(peer, None);
        }
        Ok(())
    }

    fn handle_commands(&mut self, peer: PeerId) -> io::Result<()> {
        let Some(connection) = self.connections.get_mut(peer) else { return Ok(()) };
        connection.read(&mut self.read_buffer)?;

        let mut now = self.now();
        let time_up = now + TURN;
        while now <= time_up
            && !self.session.awaits_reply(peer)
            && let Some(connection) = self.connections.get_mut(peer)
            && !connection.outbox().is_full()
            && let Some(received) = connection.next_request()
        {
            self.session.handle_request(now, peer, received);
            self.poll_session();
            now = self.now();
        }
        Ok(())
    }

    fn flush(&mut self, peer: PeerId) -> io::Result<()> {
        let Some(connection) = self.connections.get_mut(peer) else { return Ok(()) };
        let was_full = connection.outbox().is_full();
        connection.flush(self.poll.registry())?;
        if was_full && !connection.outbox().is_full() {
            self.session.handle_drained(peer);
            self.poll_session();
        }
        Ok(())
    }
}

/// Peers come and go.
impl EventLoop {
    fn accept(&mut self) {
        for _ in 0..ACCEPTS_IN_A_ROW {
            let Some(listener) = &mut self.listener else { return };
            let on_socket = self.connections.count() - usize::from(self.stdio.is_some());
            match listener.accept(on_socket) {
                Accepted::Nobody => return,
                Accepted::TurnedAway => {}
                Accepted::Peer(socket) => {
                    if let Err(error) = self.add(Stream::on_socket(socket), Link::Socket) {
                        log(format_args!("cannot take a connection: {error}"));
                    }
                }
            }
        }
    }

    fn add(&mut self, stream: Stream, link: Link) -> io::Result<PeerId> {
        let peer = self.session.handle_connect(link);
        match Connection::open(stream, self.poll.registry(), Token(peer.0 as usize)) {
            Ok(connection) => self.connections.add(peer, connection),
            Err(error) => {
                self.remove(peer, None);
                return Err(error);
            }
        }
        self.poll_session();
        Ok(peer)
    }

    fn remove(&mut self, peer: PeerId, error: Option<io::Error>) {
        if let Some(connection) = self.connections.remove(peer) {
            connection.close(self.poll.registry());
        }
        self.session.handle_disconnect(self.now(), peer);
        self.poll_session();

        if self.stdio == Some(peer) {
            // A reader that has seen enough, as `head` does, is a normal end.
            let is_normal =
                |error: &io::Error| matches!(error.kind(), ErrorKind::BrokenPipe | ErrorKind::ConnectionReset);
            self.stdio = None;
            self.ending =
                Some(Ending { reason: "its player has left", stdio_error: error.filter(|error| !is_normal(error)) });
        }
    }

    /// Lets the session store what is due, and the peers take their last messages.
    fn shut_down(&mut self, reason: &str) -> io::Result<()> {
        self.listener = None;
        self.session.handle_shutdown(self.now(), reason);
        self.poll_session();

        let mut give_up = Instant::now() + JOB_PATIENCE;
        while !self.session.has_shut_down() {
            self.wait(Some(give_up))?;
            if self.finish_jobs() {
                give_up = Instant::now() + JOB_PATIENCE;
            } else if Instant::now() >= give_up {
                self.session.handle_shutdown_timeout();
                self.poll_session();
            }
        }

        let give_up = Instant::now() + FAREWELL;
        loop {
            for peer in self.connections.peers() {
                self.close_if_flushed(peer);
            }
            if self.connections.count() == 0 || Instant::now() >= give_up {
                return Ok(());
            }
            self.wait(Some(give_up))?;
        }
    }

    fn close_if_flushed(&mut self, peer: PeerId) {
        let Some(connection) = self.connections.get_mut(peer) else { return };
        let has_failed = connection.flush(self.poll.registry()).is_err();
        if (has_failed || connection.outbox().bytes().is_empty())
            && let Some(connection) = self.connections.remove(peer)
        {
            connection.close(self.poll.registry());
        }
    }
}
