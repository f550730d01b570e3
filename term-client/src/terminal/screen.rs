//! What the terminal shows, and the one write that changes it.

use std::io::{self, Write};

use super::canvas::Canvas;
use super::paint::paint;
use super::style::Style;

pub const MIN_WIDTH: i32 = 40;
pub const MIN_HEIGHT: i32 = 24;
/// Beyond this a terminal is left blank, so that a wild size cannot take all memory.
const MAX_SIDE: u16 = 1000;

/// A longer write may reach the terminal in parts, so it is marked as one synchronized update.
const ATOMIC_BYTES: usize = 256;

pub struct Screen {
    size: (i32, i32),
    /// None if the contents are unknown.
    shown: Option<Canvas>,
}

/// A serial line reports no size.
fn size() -> (i32, i32) {
    match crossterm::terminal::window_size() {
        Ok(size) if size.columns > 0 && size.rows > 0 => {
            (size.columns.min(MAX_SIDE).into(), size.rows.min(MAX_SIDE).into())
        }
        _ => (80, 24),
    }
}

impl Screen {
    /// As large as the terminal is now, with unknown contents.
    pub fn measure() -> Self {
        Self { size: size(), shown: None }
    }

    pub fn is_too_small(&self) -> bool {
        self.size.0 < MIN_WIDTH || self.size.1 < MIN_HEIGHT
    }

    /// Shows what `draw` puts on an empty canvas.
    pub fn show(&mut self, draw: impl FnOnce(&mut Canvas), has_unicode: bool, bell: bool) -> io::Result<()> {
        let (mut canvas, mut out) = (Canvas::blank(self.size), Vec::with_capacity(512));
        if self.is_too_small() {
            ask_for_room(&mut canvas)
        } else {
            draw(&mut canvas)
        }
        let old = self.shown.take().unwrap_or_else(|| {
            out.extend_from_slice(b"\x1b[0m\x1b[2J");
            Canvas::blank(self.size)
        });
        paint(&old, &canvas, has_unicode, &mut out);
        if out.len() > ATOMIC_BYTES {
            out = [b"\x1b[?2026h", &out[..], b"\x1b[?2026l"].concat();
        }
        out.extend(bell.then_some(7));
        self.shown = Some(canvas);
        Unbuffered.write_all(&out)
    }
}

fn ask_for_room(canvas: &mut Canvas) {
    let lines = [
        "Too small".into(),
        format!("Needs {MIN_WIDTH}x{MIN_HEIGHT}"),
        format!("Has {}x{}", canvas.width, canvas.height),
    ];
    let area = canvas.area().centred(canvas.width, 3);
    lines.iter().zip(area.y..).for_each(|(line, y)| canvas.put_centred(area, y, line, Style::PLAIN));
}

/// Past the line buffer of `Stdout`, which would cut a write in two.
struct Unbuffered;

impl Write for Unbuffered {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(rustix::io::write(io::stdout(), bytes)?)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
