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
/// Screens are laid out for this many rows, or more.
pub const USUAL_HEIGHT: i32 = 24;
/// The status line of tmux takes one of the usual rows.
const MIN_HEIGHT: i32 = USUAL_HEIGHT - 1;

/// A terminal that reports no size, as a serial line does, is taken to have this one.
const DEFAULT_WIDTH: i32 = 80;
const DEFAULT_HEIGHT: i32 = 24;
/// Columns and rows beyond this many are left blank, so that a wild size cannot take all memory.
const MAX_SIDE: u16 = 1000;

/// A longer frame may reach the terminal in parts, so it is marked as one synchronized update.
const LONGEST_UNSYNCHRONIZED_FRAME: usize = 512;

pub struct Screen {
    charset: Charset,
    /// What the terminal shows, or None if that is unknown.
    shown: Option<Canvas>,
    /// Frames are drawn on this. Between them it is the same as `shown`.
    canvas: Canvas,
    is_bell_due: bool,
}

impl Screen {
    pub fn new(charset: Charset) -> Self {
        Self { charset, shown: None, canvas: canvas_of_terminal_size(), is_bell_due: false }
    }

    /// Measures the terminal and forgets what it shows, so that the next frame is painted in full.
    pub fn reset(&mut self) {
        self.shown = None;
        self.canvas = canvas_of_terminal_size();
    }

    pub fn is_too_small(&self) -> bool {
        self.canvas.width < MIN_WIDTH || self.canvas.height < MIN_HEIGHT
    }

    /// Makes the next frame ring the bell.
    pub fn ring_bell(&mut self) {
        self.is_bell_due = true;
    }

    /// Shows what `draw` puts on a blank canvas. A terminal that is too small shows a notice instead.
    pub fn show(&mut self, draw: impl FnOnce(&mut Canvas)) -> io::Result<()> {
        self.canvas.clear();
        if self.is_too_small() {
            draw_too_small_notice(&mut self.canvas);
        } else {
            draw(&mut self.canvas);
        }
        self.send_frame()
    }

    /// Shows what `draw` puts over the last frame. Returns false, and does nothing, if that frame is gone.
    pub fn amend(&mut self, draw: impl FnOnce(&mut Canvas)) -> io::Result<bool> {
        if self.shown.is_none() || self.is_too_small() {
            return Ok(false);
        }
        draw(&mut self.canvas);
        self.send_frame()?;
        Ok(true)
    }

    fn send_frame(&mut self) -> io::Result<()> {
        let mut out = Vec::with_capacity(LONGEST_UNSYNCHRONIZED_FRAME);
        if self.shown.is_none() {
            queue!(out, SetAttribute(Attribute::Reset), Clear(ClearType::All))?;
        }
        let shown = self.shown.get_or_insert_with(|| Canvas::blank(self.canvas.width, self.canvas.height));
        paint(shown, &self.canvas, self.charset, &mut out)?;

        if out.len() > LONGEST_UNSYNCHRONIZED_FRAME {
            out = synchronized(&out)?;
        }
        if self.is_bell_due {
            queue!(out, RingBell)?;
            self.is_bell_due = false;
        }
        output::send(&out)?;
        self.canvas.update_copy(shown);
        Ok(())
    }
}

fn canvas_of_terminal_size() -> Canvas {
    match window_size() {
        Ok(size) if size.columns > 0 && size.rows > 0 => {
            Canvas::blank(size.columns.min(MAX_SIDE).into(), size.rows.min(MAX_SIDE).into())
        }
        _ => Canvas::blank(DEFAULT_WIDTH, DEFAULT_HEIGHT),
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
