//! What crossterm lacks for our output: six commands, and a write that is one system call.
//!
//! All output is queued as crossterm commands into a `Vec<u8>`, which then goes to `send`.

use std::fmt;
use std::io::{self, Write};

use crossterm::Command;

use super::style::Color;

/// Writes `bytes` to the terminal, in one system call unless the terminal takes only a part.
pub fn send(bytes: &[u8]) -> io::Result<()> {
    UnbufferedStdout.write_all(bytes)
}

/// Goes around the line buffer of `Stdout`, which may cut a write in two.
struct UnbufferedStdout;

impl Write for UnbufferedStdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(rustix::io::write(io::stdout(), bytes)?)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Asks which flags of the kitty keyboard protocol are on. The answer comes among the keys, or never.
///
/// Crossterm can only ask this and then block until its own reader has the answer.
pub struct QueryKeyboardFlags;

impl Command for QueryKeyboardFlags {
    fn write_ansi(&self, out: &mut impl fmt::Write) -> fmt::Result {
        out.write_str("\x1b[?u")
    }
}

/// Asks for the terminal's background colour. The answer comes among the keys, or never.
pub struct QueryBackgroundColor;

impl Command for QueryBackgroundColor {
    fn write_ansi(&self, out: &mut impl fmt::Write) -> fmt::Result {
        out.write_str("\x1b]11;?\x1b\\")
    }
}

/// Asks what kind of terminal this is. Every terminal answers, and in the order of the questions.
pub struct QueryDeviceAttributes;

impl Command for QueryDeviceAttributes {
    fn write_ansi(&self, out: &mut impl fmt::Write) -> fmt::Result {
        out.write_str("\x1b[c")
    }
}

/// Turns reports of the mouse's buttons and drags on or off. Crossterm would also ask for its every move.
pub struct ReportMouse(pub bool);

impl Command for ReportMouse {
    fn write_ansi(&self, out: &mut impl fmt::Write) -> fmt::Result {
        out.write_str(if self.0 { "\x1b[?1002h\x1b[?1006h" } else { "\x1b[?1006l\x1b[?1002l" })
    }
}

pub struct RingBell;

impl Command for RingBell {
    fn write_ansi(&self, out: &mut impl fmt::Write) -> fmt::Result {
        out.write_str("\x07")
    }
}

/// Sets both colours by the codes of a 16-colour terminal. Any colour but a `Color::Ansi` becomes the default.
///
/// Crossterm writes even these sixteen in the form for 256 colours (`38;5;n`), which such a
/// terminal may ignore, or read as "blink" and another attribute.
pub struct SetAnsiColors {
    pub foreground: Color,
    pub background: Color,
}

impl SetAnsiColors {
    const FIRST_NORMAL_CODE: u8 = 30;
    const FIRST_BRIGHT_CODE: u8 = 90;
    const DEFAULT_CODE: u8 = 39;
    /// A colour's code as a background is this much higher than its code as a foreground.
    const BACKGROUND_OFFSET: u8 = 10;

    fn foreground_code(color: Color) -> u8 {
        match color {
            Color::Ansi(index @ 0..8) => Self::FIRST_NORMAL_CODE + index,
            Color::Ansi(index @ 8..16) => Self::FIRST_BRIGHT_CODE + (index - 8),
            _ => Self::DEFAULT_CODE,
        }
    }
}

impl Command for SetAnsiColors {
    fn write_ansi(&self, out: &mut impl fmt::Write) -> fmt::Result {
        let foreground = Self::foreground_code(self.foreground);
        let background = Self::foreground_code(self.background) + Self::BACKGROUND_OFFSET;
        write!(out, "\x1b[{foreground};{background}m")
    }
}
