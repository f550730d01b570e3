//! Owns the terminal while the game runs: sleeps for its keys and signals, and hands frames to the screen.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use rustix::io::Errno;
use rustix::process::{self, Signal};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH, SIGXFSZ};

use super::abilities::Abilities;
use super::canvas::Canvas;
use super::decode::{Decoder, Report};
use super::error::TerminalError;
use super::key::{Key, KeyEvent, Motion};
use super::modes;
use super::paint::Charset;
use super::screen::Screen;
use crate::wait::{PollFlags, Signals, Wait};

/// How long the rest of an escape sequence may take to arrive.
const ESCAPE_TIMEOUT: Duration = Duration::from_millis(50);

const QUIT_SIGNALS: [i32; 4] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT];
const OTHER_SIGNALS: [i32; 4] = [SIGTSTP, SIGCONT, SIGWINCH, SIGXFSZ];

/// Something from the terminal that a screen must act on.
pub enum Input {
    Key(KeyEvent),
    /// The player cannot see or control the game: focus is lost, or the process is about to stop.
    Away,
    /// The user wants the shell back. This follows an `Away`; act on that, and then call `Terminal::suspend`.
    Suspend,
}

/// The user's terminal, set up for the game. Dropping this restores it.
pub struct Terminal {
    abilities: Abilities,
    reports_releases: bool,
    read_at: Instant,
    screen: Screen,
    decoder: Decoder,
    /// When to stop waiting for the rest of a sequence, if the decoder has the start of one.
    escape_deadline: Option<Instant>,
    inputs: VecDeque<Input>,
    signals: Signals,
    stdin: io::Stdin,
}

/// Fails unless both stdin and stdout are terminals.
pub fn require() -> Result<(), TerminalError> {
    if io::stdin().is_terminal() && io::stdout().is_terminal() { Ok(()) } else { Err(TerminalError::NotATerminal) }
}

impl Terminal {
    pub fn open() -> Result<Self, TerminalError> {
        let signals = Signals::catch(&[QUIT_SIGNALS, OTHER_SIGNALS].concat()).map_err(TerminalError::Io)?;
        modes::restore_on_panic();
        let abilities = Abilities::detect();
        let charset = if abilities.has_unicode { Charset::Unicode } else { Charset::Ascii };
        // The value is made before any mode changes, so that a failure below drops it and restores them.
        let terminal = Self {
            abilities,
            reports_releases: false,
            read_at: Instant::now(),
            screen: Screen::new(charset),
            decoder: Decoder::default(),
            escape_deadline: None,
            inputs: VecDeque::new(),
            signals,
            stdin: io::stdin(),
        };
        modes::enter().map_err(TerminalError::Io)?;
        if abilities.takes_questions {
            modes::query_background().map_err(TerminalError::Io)?;
        }
        Ok(terminal)
    }

    pub fn abilities(&self) -> Abilities {
        self.abilities
    }

    /// Returns whether the terminal tells when a key comes up.
    pub fn reports_releases(&self) -> bool {
        self.reports_releases
    }

    /// Returns when the keys that `take` returns were read, however long they have waited since.
    pub fn read_at(&self) -> Instant {
        self.read_at
    }

    pub fn is_too_small(&self) -> bool {
        self.screen.is_too_small()
    }

    /// Shows what `draw` puts on a blank canvas. A terminal that is too small shows a notice instead.
    pub fn show(&mut self, draw: impl FnOnce(&mut Canvas)) -> Result<(), TerminalError> {
        // A write fails when the terminal has hung up.
        self.screen.show(draw).map_err(|_| TerminalError::Quit)
    }

    /// Makes the next `show` ring the bell.
    pub fn ring_bell(&mut self) {
        self.screen.ring_bell();
    }

    pub fn has_input(&self) -> bool {
        !self.inputs.is_empty()
    }

    /// Returns the oldest input that `sleep` has collected, or None if all have been taken.
    pub fn take(&mut self) -> Option<Input> {
        self.inputs.pop_front()
    }

    /// Sleeps until a key or a signal arrives or something in `others` happens, and collects the input.
    pub fn sleep(&mut self, others: Wait) -> Result<(), TerminalError> {
        // The new binding has a shorter lifetime, which lets it borrow from `self`.
        let mut wait: Wait = others;
        wait.until(self.escape_deadline);
        let signals = self.signals.add_to(&mut wait);
        let stdin = wait.on(&self.stdin, PollFlags::IN);
        let ready = wait.sleep();

        if ready.contains(&signals) {
            self.handle_signals()?;
        }
        if ready.contains(&stdin) { self.read() } else { self.check_escape_deadline() }
    }

    /// Restores the terminal and stops the process, as Ctrl-Z does in other programs. Returns after `fg`.
    pub fn suspend(&mut self) -> Result<(), TerminalError> {
        modes::restore();
        self.stop_process();
        let signals_meanwhile = self.signals.take();
        if signals_meanwhile.iter().any(|signal| QUIT_SIGNALS.contains(signal)) {
            return Err(TerminalError::Quit);
        }
        self.resume()
    }

    fn stop_process(&self) {
        let group = process::getpgrp();
        // In the session's own group, as under `ssh -t`, there is no shell to bring the process back.
        let has_shell = process::getsid(None).is_ok_and(|session| session != group);
        if !has_shell {
            return;
        }
        // In raw mode Ctrl-Z is only a key, so the rest of the foreground job has had no signal yet.
        let is_in_foreground = rustix::termios::tcgetpgrp(&self.stdin) == Ok(group);
        if is_in_foreground {
            let _ = process::kill_current_process_group(Signal::TSTP);
        }
        // This process catches SIGTSTP, so only SIGSTOP stops it. If that fails, the game just goes on.
        let _ = process::kill_process(process::getpid(), Signal::STOP);
    }

    /// Sets the terminal up again after a stop, during which it may have been resized or written on.
    fn resume(&mut self) -> Result<(), TerminalError> {
        self.screen.reset();
        modes::enter().map_err(TerminalError::Io)
    }

    fn handle_signals(&mut self) -> Result<(), TerminalError> {
        for signal in self.signals.take() {
            match signal {
                SIGWINCH => self.screen.reset(),
                SIGCONT => self.resume()?,
                SIGTSTP => self.request_suspend(),
                // This one is caught so that a write past the limit on file size fails and does not kill.
                SIGXFSZ => {}
                _ => return Err(TerminalError::Quit),
            }
        }
        Ok(())
    }

    fn request_suspend(&mut self) {
        self.inputs.push_back(Input::Away);
        self.inputs.push_back(Input::Suspend);
    }

    /// Reads once from stdin, which must be ready, and handles all that the bytes complete.
    fn read(&mut self) -> Result<(), TerminalError> {
        let mut buffer = [0; 1024];
        let count = match rustix::io::read(&self.stdin, &mut buffer) {
            Err(Errno::INTR | Errno::AGAIN) => 0,
            // The terminal has closed.
            Ok(0) | Err(_) => return Err(TerminalError::Quit),
            Ok(count) => count,
        };
        self.read_at = Instant::now();
        let reports = self.decoder.push(&buffer[..count]);
        self.escape_deadline = if self.decoder.is_waiting() { Some(self.read_at + ESCAPE_TIMEOUT) } else { None };
        for report in reports {
            self.handle_report(report)?;
        }
        Ok(())
    }

    /// Gives up on an unfinished sequence once its time is over.
    fn check_escape_deadline(&mut self) -> Result<(), TerminalError> {
        if self.escape_deadline.is_some_and(|deadline| deadline <= Instant::now()) {
            self.escape_deadline = None;
            if let Some(report) = self.decoder.time_out() {
                self.handle_report(report)?;
            }
        }
        Ok(())
    }

    fn handle_report(&mut self, report: Report) -> Result<(), TerminalError> {
        match report {
            Report::Key(event) => self.handle_key(event)?,
            Report::FocusLost => self.inputs.push_back(Input::Away),
            Report::Releases(are_reported) => self.reports_releases |= are_reported,
            Report::Background { is_light } => self.abilities.is_light = is_light,
        }
        Ok(())
    }

    /// Acts on the keys that mean the same on every screen, and queues the others.
    fn handle_key(&mut self, event: KeyEvent) -> Result<(), TerminalError> {
        // Only the kitty protocol tells of repeats and releases, so one of them proves that it is on.
        if event.motion != Motion::Press {
            self.reports_releases = true;
        }
        let is_ctrl_press = event.ctrl && event.motion == Motion::Press;
        match event.latin() {
            Key::Char('c') if is_ctrl_press => return Err(TerminalError::Quit),
            Key::Char('z') if is_ctrl_press => self.request_suspend(),
            Key::Char('q') if !is_ctrl_press && self.is_too_small() => return Err(TerminalError::Quit),
            // The player cannot see what a key would do. A release still counts, or its key would stick.
            _ if self.is_too_small() && event.motion != Motion::Release => {}
            _ => self.inputs.push_back(Input::Key(event)),
        }
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        modes::restore();
    }
}
