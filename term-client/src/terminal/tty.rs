//! Owns the terminal while the game runs: sleeps for its keys and signals, and hands frames to the screen.

use std::io::{self, IsTerminal, Write};
use std::time::Instant;

use minoline_protocol::process::unless_ignored;
use minoline_protocol::text::is_control;
use rustix::io::Errno;
use rustix::process::{self, Signal};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};

use super::abilities::Abilities;
use super::canvas::Canvas;
use super::clipboard;
use super::decode::{Decoder, Report};
use super::error::TerminalError;
use super::input::{Input, Inputs};
use super::key::{Key, Motion};
use super::modes;
use super::paint::Charset;
use super::questions::Questions;
use super::screen::Screen;
use crate::wait::{PollFlags, Signals, Wait};

const QUIT_SIGNALS: [i32; 4] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT];
/// These only tell of a change to the terminal, so they are caught even if they were ignored.
const REDRAW_SIGNALS: [i32; 2] = [SIGCONT, SIGWINCH];

/// The user's terminal, set up for the game. Dropping this restores it.
pub struct Terminal {
    abilities: Abilities,
    reports_releases: bool,
    read_at: Instant,
    screen: Screen,
    decoder: Decoder,
    /// When to stop waiting for the rest of a sequence, if the decoder has the start of one.
    escape_deadline: Option<Instant>,
    inputs: Inputs,
    questions: Questions,
    signals: Signals,
    stdin: io::Stdin,
    wants_mouse: bool,
    /// What has been copied. It is printed at the end, for a terminal that has no clipboard for programs.
    copied: Vec<String>,
}

/// Fails unless both stdin and stdout are terminals.
pub fn require() -> Result<(), TerminalError> {
    if io::stdin().is_terminal() && io::stdout().is_terminal() { Ok(()) } else { Err(TerminalError::NotATerminal) }
}

impl Terminal {
    pub fn open() -> Result<Self, TerminalError> {
        let caught = [unless_ignored(&QUIT_SIGNALS), unless_ignored(&[SIGTSTP]), REDRAW_SIGNALS.into()].concat();
        let signals = Signals::catch(&caught).map_err(TerminalError::Io)?;
        modes::restore_on_panic();
        let abilities = Abilities::detect();
        let charset = if abilities.has_unicode { Charset::Unicode } else { Charset::Ascii };
        // The value is made before any mode changes, so that a failure below drops it and restores them.
        let mut terminal = Self {
            abilities,
            reports_releases: false,
            read_at: Instant::now(),
            screen: Screen::new(charset),
            decoder: Decoder::default(),
            escape_deadline: None,
            inputs: Inputs::default(),
            questions: Questions::default(),
            signals,
            stdin: io::stdin(),
            wants_mouse: false,
            copied: Vec::new(),
        };
        terminal.enter()?;
        Ok(terminal)
    }

    pub fn abilities(&self) -> Abilities {
        self.abilities
    }

    /// Returns whether the terminal tells when a key comes up.
    pub fn reports_releases(&self) -> bool {
        self.reports_releases
    }

    /// Returns what is known of the keys.
    pub fn inputs(&mut self) -> &mut Inputs {
        &mut self.inputs
    }

    pub fn is_too_small(&self) -> bool {
        self.screen.is_too_small()
    }

    /// Shows what `draw` puts on a blank canvas. A terminal that is too small shows a notice instead.
    pub fn show(&mut self, draw: impl FnOnce(&mut Canvas)) -> Result<(), TerminalError> {
        // A write fails when the terminal has hung up.
        self.screen.show(draw).map_err(|_| TerminalError::Quit)
    }

    /// Shows what `draw` puts over the last frame. Returns false, and does nothing, if that frame is gone.
    pub fn amend(&mut self, draw: impl FnOnce(&mut Canvas)) -> Result<bool, TerminalError> {
        self.screen.amend(draw).map_err(|_| TerminalError::Quit)
    }

    /// Makes the next `show` ring the bell.
    pub fn ring_bell(&mut self) {
        self.screen.ring_bell();
    }

    pub fn report_mouse(&mut self, is_wanted: bool) {
        self.wants_mouse = is_wanted;
        // A terminal that has hung up is noticed with the next frame.
        let _ = modes::report_mouse(is_wanted);
    }

    /// Puts one line of text on the clipboard.
    pub fn copy(&mut self, text: &str) {
        let text = text.replace(is_control, "?");
        clipboard::copy(&text);
        if self.copied.last() != Some(&text) {
            self.copied.push(text);
        }
    }

    pub fn has_input(&self) -> bool {
        !self.inputs.is_empty()
    }

    /// Returns the oldest input that `sleep` has collected, or None if all have been taken.
    /// The keys that mean the same on every screen are acted on here.
    pub fn take(&mut self) -> Result<Option<Input>, TerminalError> {
        while let Some(input) = self.inputs.take(Instant::now()) {
            let Input::Key(event) = input else { return Ok(Some(input)) };

            let is_press = event.motion == Motion::Press;
            match event.latin() {
                Key::Char('c') if is_press && event.ctrl => return Err(TerminalError::Quit),
                Key::Char('z') if is_press && event.ctrl => self.request_suspend(),
                Key::Char('q') if is_press && self.is_too_small() => return Err(TerminalError::Quit),
                // The player cannot see what a key would do. A release still counts, or its key would stick.
                _ if self.is_too_small() && event.motion != Motion::Release => {}
                _ => return Ok(Some(input)),
            }
        }
        Ok(None)
    }

    /// Sleeps until a key or a signal arrives or something in `others` happens, and collects the input.
    pub fn sleep(&mut self, others: Wait) -> Result<(), TerminalError> {
        // The new binding has a shorter lifetime, which lets it borrow from `self`.
        let mut wait: Wait = others;
        wait.until(self.escape_deadline);
        wait.until(self.inputs.deadline());
        let signals = self.signals.add_to(&mut wait);
        let stdin = wait.on(&self.stdin, PollFlags::IN);
        let ready = wait.sleep();

        if ready.contains(&signals) {
            // After a stop the shell may have taken what stdin had, and a read would block.
            return self.handle_signals();
        }
        if ready.contains(&stdin) {
            return self.read();
        }
        self.check_escape_deadline();
        Ok(())
    }

    /// Restores the terminal and stops the process, as Ctrl-Z does in other programs. Returns after `fg`.
    pub fn suspend(&mut self) -> Result<(), TerminalError> {
        self.leave();
        self.stop_process();
        let signals_meanwhile = self.signals.take();
        if signals_meanwhile.iter().any(|signal| QUIT_SIGNALS.contains(signal)) {
            return Err(TerminalError::Quit);
        }
        self.enter()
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

    /// Sets the terminal up. After a stop it may have been resized or written on.
    fn enter(&mut self) -> Result<(), TerminalError> {
        self.screen.reset();
        modes::enter().map_err(TerminalError::Io)?;
        modes::report_mouse(self.wants_mouse).map_err(TerminalError::Io)?;
        self.questions.ask(self.abilities).map_err(TerminalError::Io)
    }

    /// Restores the terminal. Answers and releases that are on their way are read, or the shell would get them.
    fn leave(&mut self) {
        modes::restore_all_but_raw_mode();
        // These fail after a hang-up, when there is no shell to protect.
        if self.questions.ask_before_leaving().is_ok() {
            let _ = self.read_answers();
        }
        modes::restore();
    }

    fn read_answers(&mut self) -> Result<(), TerminalError> {
        while let Some(deadline) = self.questions.deadline() {
            let mut wait = Wait::default();
            wait.on(&self.stdin, PollFlags::IN);
            wait.until(Some(deadline));
            if !wait.sleep().is_empty() {
                self.read()?;
            }
        }
        Ok(())
    }

    /// After a stop that could not be caught, a shell has set its own modes, and keys may have come up.
    fn recover_from_stop(&mut self) -> Result<(), TerminalError> {
        self.inputs.push_packet(vec![Input::Away], Instant::now());
        modes::restore();
        // A hang-up sends SIGCONT too, and then there is no terminal to set up.
        self.enter().map_err(|_| TerminalError::Quit)
    }

    fn handle_signals(&mut self) -> Result<(), TerminalError> {
        for signal in self.signals.take() {
            match signal {
                SIGWINCH => self.screen.reset(),
                SIGCONT => self.recover_from_stop()?,
                SIGTSTP => self.request_suspend(),
                _ => return Err(TerminalError::Quit),
            }
        }
        Ok(())
    }

    fn request_suspend(&mut self) {
        self.inputs.push_packet(vec![Input::Away, Input::Suspend], Instant::now());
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
        self.escape_deadline = self.decoder.patience().map(|patience| self.read_at + patience);
        self.handle_reports(reports);
        Ok(())
    }

    /// Gives up on an unfinished sequence once its time is over.
    fn check_escape_deadline(&mut self) {
        if self.escape_deadline.is_some_and(|deadline| deadline <= Instant::now()) {
            self.escape_deadline = None;
            if let Some(report) = self.decoder.time_out() {
                self.handle_reports(vec![report]);
            }
        }
    }

    fn handle_reports(&mut self, reports: Vec<Report>) {
        let mut packet = Vec::new();
        for report in reports {
            match report {
                Report::Key(mut event) => {
                    // Only the kitty protocol tells of repeats and releases, so one of them proves that it is on.
                    self.reports_releases |= event.motion != Motion::Press;
                    event.has_release &= self.reports_releases;
                    packet.push(Input::Key(event));
                }
                Report::Paste(text) => packet.push(Input::Paste(text)),
                Report::Mouse(event) => packet.push(Input::Mouse(event)),
                Report::FocusLost => packet.push(Input::Away),
                Report::Releases(are_reported) => self.reports_releases |= are_reported,
                Report::Background { is_light } => self.abilities.note_background(is_light),
                Report::AllAnswered => self.questions.note_answer(),
            }
        }
        self.inputs.push_packet(packet, self.read_at);
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.leave();
        for text in &self.copied {
            let _ = writeln!(io::stdout(), "{text}");
        }
    }
}
