//! The terminal as the screens see it: keys and signals in, pictures out.

pub mod abilities;
pub mod canvas;
mod decode;
mod error;
pub mod key;
mod modes;
mod paint;
mod screen;
pub mod style;

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use rustix::process::{self, Signal};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH, SIGXFSZ};

use crate::wait::{PollFlags, Signals, Wait};
use abilities::Abilities;
use canvas::Canvas;
use decode::{Decoder, Report};
pub use error::TerminalError;
use key::{Key, KeyEvent, Motion};
use screen::Screen;
pub use screen::{MIN_HEIGHT, MIN_WIDTH};

type Result<T> = std::result::Result<T, TerminalError>;

/// How long the rest of an escape sequence may take to arrive.
const ESCAPE_WAIT: Duration = Duration::from_millis(50);

pub enum Input {
    Key(KeyEvent),
    /// The player cannot see or steer the game: focus is lost, or the process is about to stop.
    Away,
    /// Call `suspend`, once `Away` has been acted on.
    Suspend,
}

pub struct Terminal {
    pub abilities: Abilities,
    /// Whether it tells when a key comes up.
    pub reports_releases: bool,
    /// When the keys that `take` gives were read, however long they have waited since.
    pub read_at: Instant,
    /// Rung with the next drawing.
    pub bell: bool,
    screen: Screen,
    decoder: Decoder,
    escape_due: Option<Instant>,
    inputs: VecDeque<Input>,
    signals: Signals,
    stdin: io::Stdin,
}

pub fn require() -> Result<()> {
    if io::stdin().is_terminal() && io::stdout().is_terminal() { Ok(()) } else { Err(TerminalError::NotATerminal) }
}

impl Terminal {
    pub fn open() -> Result<Self> {
        let signals = [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT, SIGWINCH, SIGXFSZ];
        let signals = Signals::catch(&signals).map_err(TerminalError::Io)?;
        modes::give_back_on_panic();
        let terminal = Self {
            abilities: Abilities::detect(),
            reports_releases: false,
            read_at: Instant::now(),
            bell: false,
            screen: Screen::measure(),
            decoder: Decoder::default(),
            escape_due: None,
            inputs: VecDeque::new(),
            signals,
            stdin: io::stdin(),
        };
        modes::take_over().map_err(TerminalError::Io)?;
        if terminal.abilities.takes_questions {
            modes::ask_for_background().map_err(TerminalError::Io)?;
        }
        Ok(terminal)
    }

    pub fn is_too_small(&self) -> bool {
        self.screen.is_too_small()
    }

    pub fn has_input(&self) -> bool {
        !self.inputs.is_empty()
    }

    pub fn take(&mut self) -> Option<Input> {
        self.inputs.pop_front()
    }

    /// Sleeps until the terminal or something in `others` has news.
    pub fn sleep(&mut self, others: Wait) -> Result<()> {
        let mut wait: Wait = others;
        wait.until(self.escape_due);
        let signals = self.signals.add_to(&mut wait);
        let keys = wait.on(&self.stdin, PollFlags::IN);
        let ready = wait.sleep();
        for signal in if ready.contains(&signals) { self.signals.take() } else { Vec::new() } {
            match signal {
                SIGWINCH => self.screen = Screen::measure(),
                SIGCONT => self.resume()?,
                SIGTSTP => self.inputs.extend([Input::Away, Input::Suspend]),
                SIGXFSZ => {}
                _ => return Err(TerminalError::Quit),
            }
        }
        let reports = if ready.contains(&keys) {
            self.read()?
        } else {
            let is_due = self.escape_due.take_if(|due| *due <= Instant::now()).is_some();
            is_due.then(|| self.decoder.time_out()).flatten().into_iter().collect()
        };
        reports.into_iter().try_for_each(|report| self.note(report))
    }

    fn read(&mut self) -> Result<Vec<Report>> {
        let mut buffer = [0; 1024];
        let reports = match rustix::io::read(&self.stdin, &mut buffer) {
            Ok(count @ 1..) => self.decoder.push(&buffer[..count]),
            Err(rustix::io::Errno::INTR | rustix::io::Errno::AGAIN) => Vec::new(),
            // The terminal has closed.
            Ok(0) | Err(_) => return Err(TerminalError::Quit),
        };
        self.read_at = Instant::now();
        self.escape_due = self.decoder.is_waiting().then(|| self.read_at + ESCAPE_WAIT);
        Ok(reports)
    }

    fn note(&mut self, report: Report) -> Result<()> {
        match report {
            Report::Key(key) => {
                self.reports_releases |= key.motion != Motion::Press;
                match (key.latin(), key.ctrl && key.motion == Motion::Press) {
                    (Key::Char('c'), true) => return Err(TerminalError::Quit),
                    (Key::Char('z'), true) => self.inputs.extend([Input::Away, Input::Suspend]),
                    (Key::Char('q'), false) if self.is_too_small() => return Err(TerminalError::Quit),
                    _ if self.is_too_small() && key.motion != Motion::Release => {}
                    _ => self.inputs.push_back(Input::Key(key)),
                }
            }
            Report::FocusLost => self.inputs.push_back(Input::Away),
            Report::Releases(reports) => self.reports_releases |= reports,
            Report::Background { is_light } => self.abilities.is_light = is_light,
        }
        Ok(())
    }

    /// Stops as Ctrl-Z would, and returns after `fg`.
    pub fn suspend(&mut self) -> Result<()> {
        modes::give_back();
        let group = process::getpgrp();
        // In the session's own group, as under `ssh -t`, there is no shell to bring it back.
        if process::getsid(None).is_ok_and(|session| session != group) {
            if rustix::termios::tcgetpgrp(&self.stdin) == Ok(group) {
                let _ = process::kill_current_process_group(Signal::TSTP);
            }
            let _ = process::kill_process(process::getpid(), Signal::STOP);
        }
        let asked_to_end =
            self.signals.take().into_iter().any(|signal| [SIGINT, SIGTERM, SIGHUP, SIGQUIT].contains(&signal));
        if asked_to_end { Err(TerminalError::Quit) } else { self.resume() }
    }

    fn resume(&mut self) -> Result<()> {
        self.screen = Screen::measure();
        modes::take_over().map_err(TerminalError::Io)
    }

    pub fn show(&mut self, draw: impl FnOnce(&mut Canvas)) -> Result<()> {
        // A failure is a hang-up.
        self.screen
            .show(draw, self.abilities.has_unicode, std::mem::take(&mut self.bell))
            .map_err(|_| TerminalError::Quit)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        modes::give_back();
    }
}
