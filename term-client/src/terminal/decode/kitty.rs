//! The keys of the kitty keyboard protocol, which also tells of repeats, releases and other layouts.
//!
//! A key is sent as `ESC [ code:shifted:base ; modifiers:motion u`, and any part but the first may be
//! left out. So `ESC [ 97 u` is a press of A, and `ESC [ 97 ; 1:3 u` is its release.
//!
//! Keys that have an escape sequence in the legacy encoding keep its final byte and gain the same
//! parameters: `ESC [ 1 ; 1:3 D` is the release of the left arrow. A legacy `ESC [ D` is therefore
//! the same form with every part left out, and is read here too.
//!
//! The protocol is described at <https://sw.kovidgoyal.net/kitty/keyboard-protocol/>.

use std::ops::RangeInclusive;

use super::legacy;
use crate::terminal::key::{Key, KeyEvent, Motion};

/// These are bits of the modifiers.
const SHIFT: u32 = 1;
const CTRL: u32 = 4;
const CAPS_LOCK: u32 = 64;

/// These are values of the motion.
const REPEAT: u32 = 2;
const RELEASE: u32 = 3;

/// The code of a key is the Unicode number of what it types, so these four have ASCII control codes.
const TAB: u32 = 9;
const ENTER: u32 = 13;
const ESCAPE: u32 = 27;
const BACKSPACE: u32 = 127;
/// Backspace may also come as the control code that some legacy terminals send for it.
const LEGACY_BACKSPACE: u32 = 8;

/// Keys that type nothing, and those of the keypad, have codes in Unicode's private use area.
const PRIVATE_USE_AREA: RangeInclusive<u32> = 57344..=63743;
const KEYPAD_ENTER: u32 = 57414;
/// The keys of `KEYPAD_CHARACTERS` have consecutive codes from this one on.
const KEYPAD_ZERO: u32 = 57399;
const KEYPAD_CHARACTERS: [char; 15] = ['0', '1', '2', '3', '4', '5', '6', '7', '8', '9', '.', '/', '*', '-', '+'];
/// The keys of `KEYPAD_NAVIGATION` have consecutive codes from this one on.
const KEYPAD_LEFT: u32 = 57417;
const KEYPAD_NAVIGATION: [Key; 10] = [
    Key::Left,
    Key::Right,
    Key::Up,
    Key::Down,
    Key::PageUp,
    Key::PageDown,
    Key::Home,
    Key::End,
    Key::Insert,
    Key::Delete,
];

/// The numbers in a key's sequence.
struct Parameters {
    code: Option<u32>,
    /// The code of what the key types with Shift.
    shifted: Option<u32>,
    /// The code of the key in the same place on a US keyboard.
    base: Option<u32>,
    /// One bit for each modifier that is on.
    modifiers: u32,
    motion: Option<u32>,
}

impl Parameters {
    /// Reads `code:shifted:base;modifiers:motion`. A part that is not a number counts as left out.
    fn parse(text: &str) -> Self {
        let mut fields = text.split(';');
        let codes = fields.next().unwrap_or_default();
        let state = fields.next().unwrap_or_default();
        Self {
            code: nth_number(codes, 0),
            shifted: nth_number(codes, 1),
            base: nth_number(codes, 2),
            // The terminal adds one to the bits.
            modifiers: nth_number(state, 0).unwrap_or(1).saturating_sub(1),
            motion: nth_number(state, 1),
        }
    }

    fn has(&self, modifier: u32) -> bool {
        self.modifiers & modifier != 0
    }
}

fn nth_number(field: &str, index: usize) -> Option<u32> {
    field.split(':').nth(index)?.parse().ok()
}

/// Returns the event that a CSI sequence reports, or None if it is not about a known key.
pub fn event_of_csi(parameters: &str, final_byte: u8) -> Option<KeyEvent> {
    let parameters = Parameters::parse(parameters);
    let key = match final_byte {
        b'u' => key_of_code(parameters.code?)?,
        b'~' => legacy::key_of_number(parameters.code?)?,
        letter => legacy::key_of_letter(letter)?,
    };
    let mut event = KeyEvent::press(key);
    if let Some(base) = parameters.base.and_then(key_of_code) {
        event.base = base;
    }
    if let Key::Char(character) = key {
        event.text = typed_character(character, &parameters);
    }
    event.has_release = true;
    event.ctrl = parameters.has(CTRL);
    event.motion = match parameters.motion {
        Some(REPEAT) => Motion::Repeat,
        Some(RELEASE) => Motion::Release,
        _ => Motion::Press,
    };
    Some(event)
}

/// Returns what the key of `character` types with Shift and Caps Lock as they are.
fn typed_character(character: char, parameters: &Parameters) -> Option<char> {
    if character.is_alphabetic() {
        // Shift undoes Caps Lock.
        let is_capital = parameters.has(SHIFT) != parameters.has(CAPS_LOCK);
        if is_capital {
            return character.to_uppercase().next();
        }
    } else if parameters.has(SHIFT)
        && let Some(shifted) = parameters.shifted.and_then(char::from_u32)
    {
        return Some(shifted);
    }
    Some(character)
}

fn key_of_code(code: u32) -> Option<Key> {
    match code {
        TAB => Some(Key::Tab),
        ENTER => Some(Key::Enter),
        ESCAPE => Some(Key::Esc),
        BACKSPACE | LEGACY_BACKSPACE => Some(Key::Backspace),
        _ if PRIVATE_USE_AREA.contains(&code) => Some(key_of_keypad(code).unwrap_or(Key::Other(code))),
        _ => {
            let character = char::from_u32(code)?;
            if character.is_control() { None } else { Some(Key::of_char(character)) }
        }
    }
}

/// Returns the key that a key of the keypad gives on a legacy terminal, so that one binding serves both.
fn key_of_keypad(code: u32) -> Option<Key> {
    if code == KEYPAD_ENTER {
        Some(Key::Enter)
    } else if code >= KEYPAD_LEFT {
        let index = code - KEYPAD_LEFT;
        KEYPAD_NAVIGATION.get(index as usize).copied()
    } else if code >= KEYPAD_ZERO {
        let index = code - KEYPAD_ZERO;
        KEYPAD_CHARACTERS.get(index as usize).copied().map(Key::Char)
    } else {
        None
    }
}
