//! Cuts a terminal's bytes into characters and escape sequences, without asking what they mean.

use std::ops::Range;

pub const ESC: u8 = 0x1b;
const BEL: u8 = 0x07;
/// The bytes that may stand between the start of a CSI sequence and its final byte.
const PARAMETER_BYTES: Range<u8> = 0x20..0x40;
/// The bytes below the space are control codes.
const CONTROL_BYTES: Range<u8> = 0x00..0x20;
const LONGEST_UTF8_CHARACTER: usize = 4;

/// One unit of a terminal's input.
pub enum Sequence<'a> {
    /// A character in UTF-8, other than the ASCII control codes.
    Character(char),
    /// An ASCII control code. `ESC` is one when what follows it opens no sequence.
    Control(u8),
    /// A control sequence: `ESC [`, parameters, and a final byte that tells what they mean.
    Csi { parameters: &'a str, final_byte: u8 },
    /// A single shift: `ESC O` and a letter.
    Ss3(u8),
    /// An operating system command: `ESC ]`, a text, and a terminator.
    Osc(&'a str),
    /// `ESC [ [` and a letter, which only the Linux console sends.
    LinuxConsole(u8),
    /// `ESC [ M` and three bytes, from a terminal that lacks the newer form of a report of the mouse.
    MouseBytes([u8; 3]),
    /// Bytes that form nothing.
    Invalid,
}

/// A sequence, and the bytes that come after it.
pub struct Split<'a> {
    pub sequence: Sequence<'a>,
    pub rest: &'a [u8],
}

/// Splits the first sequence off `bytes`. Returns None if more bytes must come to complete it.
pub fn split_first(bytes: &[u8]) -> Option<Split<'_>> {
    match bytes {
        [] | [ESC] | [ESC, b'O'] | [ESC, b'[', b'['] => None,
        [ESC, b'[', b'[', letter, rest @ ..] => Some(Split { sequence: Sequence::LinuxConsole(*letter), rest }),
        [ESC, b'[', b'M', body @ ..] => {
            let (&bytes, rest) = body.split_first_chunk()?;
            Some(Split { sequence: Sequence::MouseBytes(bytes), rest })
        }
        [ESC, b'[', body @ ..] => split_csi(body),
        [ESC, b']', body @ ..] => split_osc(body),
        [ESC, b'O', letter, rest @ ..] => Some(Split { sequence: Sequence::Ss3(*letter), rest }),
        [byte, rest @ ..] if byte.is_ascii_control() => Some(Split { sequence: Sequence::Control(*byte), rest }),
        _ => split_character(bytes),
    }
}

/// Splits what follows `ESC [`.
fn split_csi(body: &[u8]) -> Option<Split<'_>> {
    let end = body.iter().position(|byte| !PARAMETER_BYTES.contains(byte))?;
    let final_byte = body[end];
    if CONTROL_BYTES.contains(&final_byte) {
        // The sequence was cut short. The control code is kept, for it may be Ctrl-C or open the next one.
        return Some(Split { sequence: Sequence::Invalid, rest: &body[end..] });
    }
    let sequence = match str::from_utf8(&body[..end]) {
        Ok(parameters) => Sequence::Csi { parameters, final_byte },
        Err(_) => Sequence::Invalid,
    };
    Some(Split { sequence, rest: &body[end + 1..] })
}

/// Splits what follows `ESC ]`. Terminals end the text with either `BEL` or `ESC \`.
fn split_osc(body: &[u8]) -> Option<Split<'_>> {
    let end = body.iter().position(|byte| CONTROL_BYTES.contains(byte))?;
    let rest = match &body[end..] {
        [ESC] => return None,
        [ESC, b'\\', rest @ ..] | [BEL, rest @ ..] => rest,
        // Any other control code ends the text too, and is kept as input of its own.
        rest => rest,
    };
    let sequence = match str::from_utf8(&body[..end]) {
        Ok(text) => Sequence::Osc(text),
        Err(_) => Sequence::Invalid,
    };
    Some(Split { sequence, rest })
}

fn split_character(bytes: &[u8]) -> Option<Split<'_>> {
    let head = &bytes[..bytes.len().min(LONGEST_UTF8_CHARACTER)];
    let valid_start = head.utf8_chunks().next()?.valid();
    if let Some(character) = valid_start.chars().next() {
        return Some(Split { sequence: Sequence::Character(character), rest: &bytes[character.len_utf8()..] });
    }
    // The error has no length if the bytes are a good start of a character whose end has not come.
    let invalid_length = str::from_utf8(head).err()?.error_len()?;
    Some(Split { sequence: Sequence::Invalid, rest: &bytes[invalid_length..] })
}
