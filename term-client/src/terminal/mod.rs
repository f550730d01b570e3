//! The terminal: taken over, read, painted, and given back whatever happens.

pub mod abilities;
pub mod canvas;
mod decode;
pub mod key;
mod paint;
pub mod style;

use std::collections::VecDeque;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crossterm::terminal::{self as term, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, style::Print};
use rustix::process::{self, Signal};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH, SIGXFSZ};

use crate::error::{Error, Result};
use crate::wait::{PollFlags, Signals, Wait};
use abilities::Abilities;
use canvas::Canvas;
use decode::{Decoder, Report};
use key::{Key, KeyEvent, Motion};
use style::Style;

pub const MIN_WIDTH: i32 = 40;
pub const MIN_HEIGHT: i32 = 24;
/// Beyond this a terminal is left blank, so that a wild size cannot take all memory.
const MAX_SIDE: u16 = 1000;

/// How long the rest of an escape sequence may take to arrive.
const ESCAPE_WAIT: Duration = Duration::from_millis(50);

/// Focus reports, and the kitty protocol with releases and base keys for every key. The question
/// at the end is answered in the stream of keys or never, so nothing waits for it.
const KEYBOARD_ON: &str = "\x1b[?1004h\x1b[>15u\x1b[?u";
const KEYBOARD_OFF: &str = "\x1b[<1u\x1b[?1004l";
const ASK_BACKGROUND: &str = "\x1b]11;?\x1b\\";

/// A longer write may reach the terminal in parts, so it is marked as one synchronized update.
const ATOMIC_BYTES: usize = 256;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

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
    size: (i32, i32),
    /// None if the screen's contents are unknown.
    shown: Option<Canvas>,
    spare: Canvas,
    decoder: Decoder,
    escape_due: Option<Instant>,
    inputs: VecDeque<Input>,
    signals: Signals,
    stdin: io::Stdin,
}

pub fn require() -> Result<()> {
    if io::stdin().is_terminal() && io::stdout().is_terminal() { Ok(()) } else { Err(Error::NoTerminal) }
}

fn take_over() -> io::Result<()> {
    term::enable_raw_mode()?;
    if !IS_TAKEN.swap(true, Ordering::SeqCst) {
        execute!(io::stdout(), EnterAlternateScreen, cursor::Hide, Print(KEYBOARD_ON))?;
    }
    Ok(())
}

/// After a hang-up these calls fail, and there is nothing left to restore.
fn give_back() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        let _ = execute!(
            io::stdout(),
            Print(KEYBOARD_OFF),
            Print("\x1b[0m"),
            cursor::MoveTo(0, 0),
            Clear(ClearType::All),
            LeaveAlternateScreen,
            cursor::Show
        );
        let _ = term::disable_raw_mode();
    }
}

/// A serial line reports no size.
fn size() -> (i32, i32) {
    match term::window_size() {
        Ok(size) if size.columns > 0 && size.rows > 0 => {
            (size.columns.min(MAX_SIDE).into(), size.rows.min(MAX_SIDE).into())
        }
        _ => (80, 24),
    }
}

impl Terminal {
    pub fn open() -> Result<Self> {
        let signals = [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT, SIGWINCH, SIGXFSZ];
        let signals = Signals::catch(&signals).map_err(Error::Terminal)?;
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report_panic(panic);
        }));
        let terminal = Self {
            abilities: Abilities::detect(),
            reports_releases: false,
            read_at: Instant::now(),
            bell: false,
            size: size(),
            shown: None,
            spare: Canvas::default(),
            decoder: Decoder::default(),
            escape_due: None,
            inputs: VecDeque::new(),
            signals,
            stdin: io::stdin(),
        };
        take_over().map_err(Error::Terminal)?;
        if terminal.abilities.takes_questions {
            execute!(io::stdout(), Print(ASK_BACKGROUND)).map_err(Error::Terminal)?;
        }
        Ok(terminal)
    }

    pub fn is_too_small(&self) -> bool {
        self.size.0 < MIN_WIDTH || self.size.1 < MIN_HEIGHT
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
        self.signals.add_to(&mut wait);
        wait.until(self.escape_due);
        wait.on(&self.stdin, PollFlags::IN);
        let has_keys = wait.sleep();
        for signal in self.signals.take() {
            match signal {
                SIGWINCH => (self.size, self.shown) = (size(), None),
                SIGCONT => self.resume()?,
                SIGTSTP => self.inputs.extend([Input::Away, Input::Suspend]),
                SIGXFSZ => {}
                _ => return Err(Error::Quit),
            }
        }
        let reports = if has_keys {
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
            Ok(0) | Err(_) => return Err(Error::Quit),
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
                    (Key::Char('c'), true) => return Err(Error::Quit),
                    (Key::Char('z'), true) => self.inputs.extend([Input::Away, Input::Suspend]),
                    (Key::Char('q'), false) if self.is_too_small() => return Err(Error::Quit),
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
        give_back();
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
        if asked_to_end { Err(Error::Quit) } else { self.resume() }
    }

    fn resume(&mut self) -> Result<()> {
        (self.size, self.shown) = (size(), None);
        take_over().map_err(Error::Terminal)
    }

    /// Shows what `draw` puts on an empty canvas, by one write of what has changed.
    pub fn show(&mut self, draw: impl FnOnce(&mut Canvas)) -> Result<()> {
        let (mut canvas, mut out) = (std::mem::take(&mut self.spare), Vec::with_capacity(512));
        canvas.clear(self.size.0, self.size.1);
        if self.is_too_small() {
            let lines = [
                "Too small".into(),
                format!("Needs {MIN_WIDTH}x{MIN_HEIGHT}"),
                format!("Has {}x{}", self.size.0, self.size.1),
            ];
            let area = canvas.area().centred(self.size.0, 3);
            lines.iter().zip(area.y..).for_each(|(line, y)| canvas.put_centred(area, y, line, Style::PLAIN));
        } else {
            draw(&mut canvas);
        }
        self.spare = self.shown.take().unwrap_or_else(|| {
            out.extend_from_slice(b"\x1b[0m\x1b[2J");
            let mut blank = Canvas::default();
            blank.clear(self.size.0, self.size.1);
            blank
        });
        paint::paint(&self.spare, &canvas, self.abilities.has_unicode, &mut out);
        if out.len() > ATOMIC_BYTES {
            out = [b"\x1b[?2026h", &out[..], b"\x1b[?2026l"].concat();
        }
        out.extend(std::mem::take(&mut self.bell).then_some(7));
        self.shown = Some(canvas);
        // Past the line buffer of `Stdout`, which would cut the write in two. A failure is a hang-up.
        Unbuffered.write_all(&out).map_err(|_| Error::Quit)
    }
}

struct Unbuffered;

impl Write for Unbuffered {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(rustix::io::write(io::stdout(), bytes)?)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}
