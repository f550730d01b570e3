//! Starts any falling-block game on a pseudo-terminal, and notes when its output arrives.
//!
//! The games show different texts, so these waits are fixed times and not conditions.

use std::ops::Range;
use std::time::{Duration, Instant};

use crate::support::{Home, Pty, key};

const TIME_TO_START: Duration = Duration::from_millis(2500);
const TIME_FOR_A_MENU: Duration = Duration::from_millis(300);
const TIME_FOR_A_COUNTDOWN: Duration = Duration::from_millis(1500);

/// Output that follows other output within this time belongs to the same frame.
const GAP_BETWEEN_FRAMES: Duration = Duration::from_millis(1);

/// What a benchmark must know of a game.
pub struct Game {
    pub name: &'static str,
    program: String,
    /// How often Enter is pressed on the way from the first menu into a game.
    menus: usize,
    /// The columns of the screen that show the field.
    pub field: Range<u16>,
}

impl Game {
    pub fn minoline() -> Self {
        Self { name: "minoline", program: "minoline".into(), menus: 1, field: 30..50 }
    }

    /// Returns Minoline, and vitetris if its path is given.
    pub fn all(vitetris: Option<&str>) -> Vec<Self> {
        let mut games = vec![Self::minoline()];
        if let Some(program) = vitetris {
            games.push(Self { name: "vitetris", program: program.into(), menus: 3, field: 29..49 });
        }
        games
    }

    pub fn open_menu(&self, home: &Home) -> Pty {
        let mut pty = home.terminal(&format!("exec {}", self.program));
        show_for(&mut pty, TIME_TO_START);
        pty
    }

    pub fn start_playing(&self, home: &Home) -> Pty {
        let mut pty = self.open_menu(home);
        for _ in 0..self.menus {
            pty.keys(key::ENTER);
            show_for(&mut pty, TIME_FOR_A_MENU);
        }
        show_for(&mut pty, TIME_FOR_A_COUNTDOWN);
        pty
    }
}

pub struct Frame {
    /// When its last bytes arrived.
    pub arrived: Instant,
    pub bytes: Vec<u8>,
}

/// Collects output for a while. It is not shown yet, because the emulator's time must not be measured.
pub fn collect_frames(pty: &mut Pty, duration: Duration) -> Vec<Frame> {
    let deadline = Instant::now() + duration;
    let mut frames: Vec<Frame> = Vec::new();
    while let Some(bytes) = pty.read_within(deadline.saturating_duration_since(Instant::now())) {
        let arrived = Instant::now();
        assert!(!bytes.is_empty(), "the game has ended at this screen:\n{}", pty.text());
        match frames.last_mut() {
            Some(last) if arrived - last.arrived < GAP_BETWEEN_FRAMES => {
                last.arrived = arrived;
                last.bytes.extend(bytes);
            }
            _ => frames.push(Frame { arrived, bytes }),
        }
    }
    frames
}

/// Shows a game's output for a while. Returns how many bytes that was.
pub fn show_for(pty: &mut Pty, duration: Duration) -> usize {
    let mut total = 0;
    for frame in collect_frames(pty, duration) {
        pty.show(&frame.bytes);
        total += frame.bytes.len();
    }
    total
}
