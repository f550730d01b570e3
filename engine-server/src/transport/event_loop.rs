//! The one event loop. It waits for nothing but events, and gives each kind of work a short share in turn.

use std::io::{self, ErrorKind};
use std::time::{Duration, Instant};

use mio::{Events, Poll, Token};

use super::connections::Urgency;
use super::listener::{Accepted, Listener};
use super::stream::Stream;
use super::switchboard::Switchboard;
use crate::log::log;
use crate::session::Link;

// A peer's token is its number, and peers are numbered from 1.
pub const LISTENER: Token = Token(0);
pub const SIGNALS: Token = Token(usize::MAX - 1);
pub const WORKERS: Token = Token(usize::MAX - 2);

/// How long one kind of work goes on before the next gets its share.
const SHARE: Duration = Duration::from_micros(150);
/// How long the end of the engine waits for each last job, which a dead disk may never finish.
const JOB_PATIENCE: Duration = Duration::from_secs(10);
/// How long peers get to take their last messages.
const FAREWELL: Duration = Duration::from_secs(1);

/// Why the engine ends.
pub struct Ending {
    /// What the peers are told.
    pub reason: &'static str,
    pub stdio_result: io::Result<()>,
}

pub struct EventLoop {
    poll: Poll,
    events: Events,
    switchboard: Switchboard,
    listener: Option<Listener>,
    has_signal_come: bool,
}

impl EventLoop {
    pub fn new(poll: Poll, switchboard: Switchboard, listener: Option<Listener>) -> Self {
        Self { poll, events: Events::with_capacity(1024), switchboard, listener, has_signal_come: false }
    }

    pub fn run(mut self) -> io::Result<Ending> {
        let mut is_work_left = false;
        loop {
            let deadline = if is_work_left { Some(Instant::now()) } else { self.next_deadline() };
            self.wait(deadline)?;
            is_work_left = self.do_one_pass();

            if let Some(ending) = self.ending() {
                self.shut_down(ending.reason)?;
                return Ok(ending);
            }
        }
    }

    fn next_deadline(&self) -> Option<Instant> {
        let accept = self.listener.as_ref().and_then(Listener::next_accept);
        [accept, self.switchboard.next_deadline()].into_iter().flatten().min()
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
                SIGNALS => self.has_signal_come = true,
                // Waking the loop is all that this event is for.
                WORKERS => {}
                LISTENER => {
                    if let Some(listener) = &mut self.listener {
                        listener.note_readable();
                    }
                }
                _ => self.switchboard.note_event(event),
            }
        }
        Ok(())
    }

    /// Returns whether results of other threads may be left, since no further event would say so.
    fn do_one_pass(&mut self) -> bool {
        let switchboard = &mut self.switchboard;
        let are_jobs_left = for_a_share(|| switchboard.finish_job());
        let is_offloaded_left = for_a_share(|| switchboard.finish_offloaded());
        for_a_share(|| switchboard.run_timer());
        for_a_share(|| switchboard.give_turn(Urgency::Player));
        for_a_share(|| switchboard.give_turn(Urgency::Watcher));
        if for_a_share(|| switchboard.work_on_backlog()) {
            // The loop will not sleep soon, and the system may have queued a player or a worker behind it.
            std::thread::yield_now();
        }
        if let Some(listener) = &mut self.listener {
            for_a_share(|| accept(listener, switchboard));
        }
        are_jobs_left || is_offloaded_left
    }

    fn ending(&mut self) -> Option<Ending> {
        if let Some(stdio_result) = self.switchboard.take_stdio_end() {
            return Some(Ending { reason: "its player has left", stdio_result });
        }
        if self.has_signal_come {
            return Some(Ending { reason: "the engine was asked to stop", stdio_result: Ok(()) });
        }
        None
    }

    /// Lets the session store what is due, and the peers take their last messages.
    fn shut_down(&mut self, reason: &str) -> io::Result<()> {
        self.listener = None;
        self.switchboard.start_shutdown(reason);

        let mut give_up = Instant::now() + JOB_PATIENCE;
        while !self.switchboard.has_shut_down() {
            if self.switchboard.finish_job() {
                give_up = Instant::now() + JOB_PATIENCE;
            } else if Instant::now() < give_up {
                self.wait(Some(give_up))?;
            } else {
                self.switchboard.give_up_on_jobs();
            }
        }

        let give_up = Instant::now() + FAREWELL;
        loop {
            while self.switchboard.finish_offloaded() {}
            if !self.switchboard.write_last_messages() || Instant::now() >= give_up {
                return Ok(());
            }
            self.wait(Some(give_up))?;
        }
    }
}

/// Does pieces of work until there is none, or its share is used up. Returns whether some may be left.
fn for_a_share(mut do_piece: impl FnMut() -> bool) -> bool {
    // Most kinds have nothing to do, and then the clock need not be read.
    if !do_piece() {
        return false;
    }
    let time_up = Instant::now() + SHARE;
    while do_piece() {
        if Instant::now() >= time_up {
            return true;
        }
    }
    false
}

/// Returns false if nobody was waiting.
fn accept(listener: &mut Listener, switchboard: &mut Switchboard) -> bool {
    match listener.accept(switchboard.count_on_socket()) {
        Accepted::Nobody => return false,
        Accepted::TurnedAway => {}
        Accepted::Peer(socket, file_slot) => {
            if let Err(error) = switchboard.add(Stream::on_socket(socket, file_slot), Link::Socket) {
                log(format_args!("cannot take a connection: {error}"));
            }
        }
    }
    true
}
