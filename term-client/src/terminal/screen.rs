//! Remembers what the terminal shows, and changes it with one write for each frame.

use std::io;

use crossterm::queue;
use crossterm::style::{Attribute, SetAttribute};
use crossterm::terminal::{BeginSynchronizedUpdate, Clear, ClearType, EndSynchronizedUpdate, window_size};

use super::canvas::Canvas;
use super::output::{self, RingBell};
use super::paint::{Charset, paint};
use super::style::Style;

pub const MIN_WIDTH: i32 = 40;
pub const MIN_HEIGHT: i32 = 24;

/// A terminal that reports no size, as a serial line does, is taken to have this one.
const DEFAULT_WIDTH: i32 = 80;
const DEFAULT_HEIGHT: i32 = 24;
/// Columns and rows beyond this many are left blank, so that a wild size cannot take all memory.
const MAX_SIDE: u16 = 1000;

/// A longer frame may reach the terminal in parts, so it is marked as one synchronized update.
const LONGEST_UNSYNCHRONIZED_FRAME: usize = 256;

pub struct Screen {
    width: i32,
    height: i32,
    charset: Charset,
    /// What the terminal shows, or None if that is unknown.
    shown: Option<Canvas>,
    is_bell_due: bool,
}

impl Screen {
    pub fn new(charset: Charset) -> Self {
        let mut screen = Self { width: 0, height: 0, charset, shown: None, is_bell_due: false };
        screen.reset();
        screen
    }

    /// Measures the terminal and forgets what it shows, so that the next frame is painted in full.
    pub fn reset(&mut self) {
        self.shown = None;
        match window_size() {
            Ok(size) if size.columns > 0 && size.rows > 0 => {
                self.width = size.columns.min(MAX_SIDE).into();
                self.height = size.rows.min(MAX_SIDE).into();
            }
            _ => {
                self.width = DEFAULT_WIDTH;
                self.height = DEFAULT_HEIGHT;
            }
        }
    }

    pub fn is_too_small(&self) -> bool {
        self.width < MIN_WIDTH || self.height < MIN_HEIGHT
    }

    /// Makes the next frame ring the bell.
    pub fn ring_bell(&mut self) {
        self.is_bell_due = true;
    }

    /// Shows what `draw` puts on a blank canvas. A terminal that is too small shows a notice instead.
    pub fn show(&mut self, draw: impl FnOnce(&mut Canvas)) -> io::Result<()> {
        let mut canvas = Canvas::blank(self.width, self.height);
        if self.is_too_small() {
            draw_too_small_notice(&mut canvas);
        } else {
            draw(&mut canvas);
        }

        let mut out = self.repaint(&canvas)?;
        self.shown = Some(canvas);
        if out.len() > LONGEST_UNSYNCHRONIZED_FRAME {
            out = synchronized(&out)?;
        }
        if self.is_bell_due {
            queue!(out, RingBell)?;
            self.is_bell_due = false;
        }
        output::send(&out)
    }

    /// Returns the commands that turn what the terminal shows into `canvas`.
    fn repaint(&self, canvas: &Canvas) -> io::Result<Vec<u8>> {
        let mut out = Vec::new();
        if let Some(shown) = &self.shown {
            paint(shown, canvas, self.charset, &mut out)?;
        } else {
            queue!(out, SetAttribute(Attribute::Reset), Clear(ClearType::All))?;
            paint(&Canvas::blank(self.width, self.height), canvas, self.charset, &mut out)?;
        }
        Ok(out)
    }
}

/// Returns `frame` between the marks that ask the terminal to show it all at once.
fn synchronized(frame: &[u8]) -> io::Result<Vec<u8>> {
    let mut out = Vec::new();
    queue!(out, BeginSynchronizedUpdate)?;
    out.extend_from_slice(frame);
    queue!(out, EndSynchronizedUpdate)?;
    Ok(out)
}

fn draw_too_small_notice(canvas: &mut Canvas) {
    let needs = format!("Needs {MIN_WIDTH}x{MIN_HEIGHT}");
    let has = format!("Has {}x{}", canvas.width, canvas.height);
    let area = canvas.area().centred(canvas.width, 3);
    canvas.put_centred(area, area.y, "Too small", Style::PLAIN);
    canvas.put_centred(area, area.y + 1, &needs, Style::PLAIN);
    canvas.put_centred(area, area.y + 2, &has, Style::PLAIN);
}
