//! The keys of the legacy encoding, which every terminal speaks.
//!
//! A key that types a character sends that character, and Ctrl with a letter sends a control code.
//! Other keys send an escape sequence: the left arrow is `ESC [ D` or `ESC O D`, and Delete is
//! `ESC [ 3 ~`. A held key sends the same bytes again and again, and a release sends nothing.

use super::sequence::ESC;
use crate::terminal::key::{Key, KeyEvent};

/// Terminals differ on which of these two the Backspace key sends.
const BS: u8 = 0x08;
const DEL: u8 = 0x7f;
const CTRL_A: u8 = 0x01;
const CTRL_Z: u8 = 0x1a;

/// Returns the press that typed `character`, or None if it is not printable.
pub fn event_of_character(character: char) -> Option<KeyEvent> {
    if character.is_control() {
        return None;
    }
    Some(KeyEvent { text: Some(character), ..KeyEvent::press(Key::of_char(character)) })
}

/// Returns the press that sent a control code. Where a key of its own and Ctrl with a letter send
/// the same code, as Tab and Ctrl-I do, it is taken for the key.
pub fn event_of_control_code(code: u8) -> Option<KeyEvent> {
    match code {
        b'\r' | b'\n' => Some(KeyEvent::press(Key::Enter)),
        b'\t' => Some(KeyEvent::press(Key::Tab)),
        BS | DEL => Some(KeyEvent::press(Key::Backspace)),
        // Alt with a key sends ESC and that key, which looks the same as Esc and the key typed close together.
        ESC => Some(KeyEvent::press(Key::Esc)),
        CTRL_A..=CTRL_Z => {
            let letter = char::from(b'a' + (code - CTRL_A));
            Some(KeyEvent { ctrl: true, ..KeyEvent::press(Key::Char(letter)) })
        }
        _ => None,
    }
}

/// Returns the key that sends `ESC [ letter` or `ESC O letter`.
pub fn key_of_letter(letter: u8) -> Option<Key> {
    match letter {
        b'A' => Some(Key::Up),
        b'B' => Some(Key::Down),
        b'C' => Some(Key::Right),
        b'D' => Some(Key::Left),
        b'H' => Some(Key::Home),
        b'F' => Some(Key::End),
        // This is the keypad's Enter.
        b'M' => Some(Key::Enter),
        b'P' => Some(Key::F(1)),
        b'Q' => Some(Key::F(2)),
        b'R' => Some(Key::F(3)),
        b'S' => Some(Key::F(4)),
        _ => None,
    }
}

/// Returns the key that sends `ESC [ number ~`. The gaps between the function keys are the VT220's.
pub fn key_of_number(number: u32) -> Option<Key> {
    match number {
        1 | 7 => Some(Key::Home),
        2 => Some(Key::Insert),
        3 => Some(Key::Delete),
        4 | 8 => Some(Key::End),
        5 => Some(Key::PageUp),
        6 => Some(Key::PageDown),
        11 => Some(Key::F(1)),
        12 => Some(Key::F(2)),
        13 => Some(Key::F(3)),
        14 => Some(Key::F(4)),
        15 => Some(Key::F(5)),
        17 => Some(Key::F(6)),
        18 => Some(Key::F(7)),
        19 => Some(Key::F(8)),
        20 => Some(Key::F(9)),
        21 => Some(Key::F(10)),
        23 => Some(Key::F(11)),
        24 => Some(Key::F(12)),
        _ => None,
    }
}

/// Returns the key that sends `ESC [ [ letter` on the Linux console, where A to E are F1 to F5.
pub fn key_of_linux_console(letter: u8) -> Option<Key> {
    match letter {
        b'A'..=b'E' => Some(Key::F(letter - b'A' + 1)),
        _ => None,
    }
}
