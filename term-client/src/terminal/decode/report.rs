//! Tells what a sequence means: a key, a loss of focus, or the answer to one of our questions.

use crossterm::event::KeyboardEnhancementFlags;

use super::mouse::{self, MouseEvent};
use super::sequence::Sequence;
use super::{kitty, legacy};
use crate::terminal::key::KeyEvent;

/// A background is light from this brightness on, where black has 0 and white has 150.
const LIGHT_BRIGHTNESS: u32 = 80;

/// Something that the terminal has told.
#[derive(Debug, PartialEq)]
pub enum Report {
    Key(KeyEvent),
    Paste(String),
    Mouse(MouseEvent),
    FocusLost,
    /// The terminal has answered whether it will report releases.
    Releases(bool),
    /// The terminal has answered what its background colour is.
    Background {
        is_light: bool,
    },
    /// The terminal has answered `QueryDeviceAttributes`, and so every earlier question that it understood.
    AllAnswered,
}

impl Report {
    /// Returns what `sequence` means, or None if it is of no use to the game.
    pub(super) fn of(sequence: Sequence) -> Option<Self> {
        match sequence {
            Sequence::Character(character) => legacy::event_of_character(character).map(Self::Key),
            Sequence::Control(code) => legacy::event_of_control_code(code).map(Self::Key),
            Sequence::Ss3(letter) => legacy::key_of_letter(letter).map(KeyEvent::press).map(Self::Key),
            Sequence::LinuxConsole(letter) => legacy::key_of_linux_console(letter).map(KeyEvent::press).map(Self::Key),
            Sequence::MouseBytes(bytes) => mouse::event_of_bytes(bytes).map(Self::Mouse),
            Sequence::Csi { parameters, final_byte } if parameters.starts_with('<') => {
                mouse::event_of_sgr(parameters, final_byte).map(Self::Mouse)
            }
            Sequence::Csi { final_byte: b'O', .. } => Some(Self::FocusLost),
            Sequence::Csi { parameters, final_byte: b'c' } if parameters.starts_with('?') => Some(Self::AllAnswered),
            Sequence::Csi { parameters, final_byte: b'u' } if parameters.starts_with('?') => keyboard_flags(parameters),
            Sequence::Csi { parameters, final_byte } => kitty::event_of_csi(parameters, final_byte).map(Self::Key),
            Sequence::Osc(text) => background_color(text),
            Sequence::Invalid => None,
        }
    }
}

/// Reads the answer to `QueryKeyboardFlags`, which is `?` and the flags that are on, as a number.
fn keyboard_flags(answer: &str) -> Option<Report> {
    let flags: u32 = answer.strip_prefix('?')?.parse().ok()?;
    let releases_flag = u32::from(KeyboardEnhancementFlags::REPORT_EVENT_TYPES.bits());
    Some(Report::Releases(flags & releases_flag != 0))
}

/// Reads the answer to `QueryBackgroundColor`, which is `11;rgb:RRRR/GGGG/BBBB`.
fn background_color(answer: &str) -> Option<Report> {
    let channels: Vec<&str> = answer.strip_prefix("11;rgb:")?.split('/').collect();
    let [red, green, blue] = channels[..] else { return None };
    // The weights are roughly how bright each channel looks to the eye.
    let brightness = 3 * level(red)? + 6 * level(green)? + level(blue)?;
    Some(Report::Background { is_light: brightness >= LIGHT_BRIGHTNESS })
}

/// Returns a channel's level from 0 to 15. Terminals send one to four hex digits, and the first is enough.
fn level(channel: &str) -> Option<u32> {
    channel.chars().next()?.to_digit(16)
}
