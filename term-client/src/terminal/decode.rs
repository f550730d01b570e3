//! Turns a terminal's bytes into keys and reports, for both the legacy and the kitty encoding.
//!
//! Crossterm's reader is not used. It can block on half a sequence, takes a split arrow for Esc,
//! spins after a hang-up, and drops the base key and the replies that are needed here.

use super::key::{Key, KeyEvent, Motion};

const ESC: u8 = 0x1b;
/// Longer than any sequence that a terminal sends here.
const LONGEST_SEQUENCE: usize = 64;

#[derive(Debug, PartialEq)]
pub enum Report {
    Key(KeyEvent),
    FocusLost,
    /// The terminal's answer on whether it will report releases.
    Releases(bool),
    Background {
        is_light: bool,
    },
}

#[derive(Default)]
pub struct Decoder {
    /// The start of a sequence whose end has not come.
    pending: Vec<u8>,
}

/// How many bytes a sequence has and what it says, or None if more of it must come.
type Decoded = Option<(usize, Option<Report>)>;

impl Decoder {
    pub fn push(&mut self, bytes: &[u8]) -> Vec<Report> {
        self.pending.extend_from_slice(bytes);
        let (mut reports, mut at) = (Vec::new(), 0);
        while let Some((length, report)) = decode(&self.pending[at..]) {
            reports.extend(report);
            at += length;
        }
        self.pending.drain(..at);
        if self.pending.len() > LONGEST_SEQUENCE {
            self.pending.clear();
        }
        reports
    }

    pub fn is_waiting(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Nothing more has come, so a lone escape byte was the Esc key.
    pub fn time_out(&mut self) -> Option<Report> {
        (std::mem::take(&mut self.pending) == [ESC]).then(|| press(Key::Esc))
    }
}

fn press(key: Key) -> Report {
    Report::Key(KeyEvent::press(key))
}

fn decode(bytes: &[u8]) -> Decoded {
    match *bytes {
        [] | [ESC] | [ESC, b'O'] | [ESC, b'[', b'['] => None,
        // The Linux console's F1 to F5.
        [ESC, b'[', b'[', letter, ..] => {
            Some((4, (b'A'..=b'E').contains(&letter).then(|| press(Key::F(letter - b'A' + 1)))))
        }
        [ESC, b'[', ..] => {
            let end = 2 + bytes[2..].iter().position(|byte| !(0x20..0x40).contains(byte))?;
            let report =
                str::from_utf8(&bytes[2..end]).ok().and_then(|parameters| control_sequence(parameters, bytes[end]));
            // A control byte is no part of a sequence. It may be Ctrl-C, or start the next one.
            Some((end + usize::from(bytes[end] >= 0x40), report))
        }
        [ESC, b']', ..] => {
            let end = 2 + bytes[2..].iter().position(|&byte| byte < 0x20)?;
            let terminator = if bytes[end] == ESC {
                2 * usize::from(*bytes.get(end + 1)? == b'\\')
            } else {
                usize::from(bytes[end] == 7)
            };
            Some((end + terminator, str::from_utf8(&bytes[2..end]).ok().and_then(background)))
        }
        [ESC, b'O', letter, ..] => Some((3, key_of_letter(letter).map(press))),
        // Esc and a key typed close together look the same as Alt and that key.
        [ESC, ..] => Some((1, Some(press(Key::Esc)))),
        [byte @ (..0x20 | 0x7f), ..] => Some((1, control_byte(byte))),
        _ => {
            let head = &bytes[..bytes.len().min(4)];
            match head.utf8_chunks().next()?.valid().chars().next() {
                Some(c) => Some((
                    c.len_utf8(),
                    (!c.is_control())
                        .then(|| Report::Key(KeyEvent { text: Some(c), ..KeyEvent::press(Key::of_char(c)) })),
                )),
                None => str::from_utf8(head).err()?.error_len().map(|length| (length, None)),
            }
        }
    }
}

fn control_byte(byte: u8) -> Option<Report> {
    Some(match byte {
        b'\r' | b'\n' => press(Key::Enter),
        b'\t' => press(Key::Tab),
        0x08 | 0x7f => press(Key::Backspace),
        1..=26 => Report::Key(KeyEvent { ctrl: true, ..KeyEvent::press(Key::Char((b'a' + byte - 1).into())) }),
        _ => return None,
    })
}

fn key_of_letter(letter: u8) -> Option<Key> {
    Some(match letter {
        b'A' => Key::Up,
        b'B' => Key::Down,
        b'C' => Key::Right,
        b'D' => Key::Left,
        b'H' => Key::Home,
        b'F' => Key::End,
        b'M' => Key::Enter,
        b'P'..=b'S' => Key::F(letter - b'P' + 1),
        _ => return None,
    })
}

fn key_of_tilde(number: u32) -> Option<Key> {
    Some(match number {
        1 | 7 => Key::Home,
        2 => Key::Insert,
        3 => Key::Delete,
        4 | 8 => Key::End,
        5 => Key::PageUp,
        6 => Key::PageDown,
        11..=15 => Key::F(number as u8 - 10),
        17..=21 => Key::F(number as u8 - 11),
        23 | 24 => Key::F(number as u8 - 12),
        _ => return None,
    })
}

/// The keypad gives the keys that it gives on a legacy terminal.
fn key_of_code(code: u32) -> Option<Key> {
    use Key::*;
    Some(match code {
        9 => Tab,
        13 | 57414 => Enter,
        27 => Esc,
        8 | 127 => Backspace,
        57399..=57413 => Char(b"0123456789./*-+"[code as usize - 57399].into()),
        57417..=57426 => [Left, Right, Up, Down, PageUp, PageDown, Home, End, Insert, Delete][code as usize - 57417],
        57344..=63743 => Other(code),
        _ => Key::of_char(char::from_u32(code).filter(|c| !c.is_control())?),
    })
}

/// A key is `code:shifted:base ; modifiers:motion`, with any part left out.
fn control_sequence(parameters: &str, last: u8) -> Option<Report> {
    let number =
        |field: usize, part: usize| parameters.split(';').nth(field)?.split(':').nth(part)?.parse::<u32>().ok();
    let key = match (last, parameters.strip_prefix('?')) {
        (b'u', Some(flags)) => return Some(Report::Releases(flags.parse::<u32>().ok()? & 2 != 0)),
        (b'O', _) => return Some(Report::FocusLost),
        (b'u', _) => key_of_code(number(0, 0)?)?,
        (b'~', _) => key_of_tilde(number(0, 0)?)?,
        (letter, _) => key_of_letter(letter)?,
    };
    let modifiers = number(1, 0).unwrap_or(1).saturating_sub(1);
    let (shift, ctrl, caps_lock) = (modifiers & 1 != 0, modifiers & 4 != 0, modifiers & 64 != 0);
    let text = match key {
        Key::Char(c) if c.is_alphabetic() && shift != caps_lock => c.to_uppercase().next(),
        Key::Char(c) if shift && !c.is_alphabetic() => number(0, 1).and_then(char::from_u32).or(Some(c)),
        Key::Char(c) => Some(c),
        _ => None,
    };
    let motion = match number(1, 1) {
        Some(2) => Motion::Repeat,
        Some(3) => Motion::Release,
        _ => Motion::Press,
    };
    let base = number(0, 2).and_then(key_of_code).unwrap_or(KeyEvent::press(key).base);
    Some(Report::Key(KeyEvent { key, base, text, ctrl, motion }))
}

/// The answer is `11;rgb:RRRR/GGGG/BBBB`.
fn background(answer: &str) -> Option<Report> {
    let level = |part: &str| u32::from_str_radix(part.get(..1)?, 16).ok();
    let levels: Vec<_> = answer.strip_prefix("11;rgb:")?.split('/').map(level).collect::<Option<_>>()?;
    let &[red, green, blue] = levels.as_slice() else { return None };
    Some(Report::Background { is_light: 3 * red + 6 * green + blue >= 80 })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn keys(bytes: &str) -> Vec<String> {
        let describe = |report| match report {
            Report::Key(key) => {
                format!("{}{} {:?} {:?}", if key.ctrl { "^" } else { "" }, key.latin(), key.motion, key.text)
            }
            other => format!("{other:?}"),
        };
        Decoder::default().push(bytes.as_bytes()).into_iter().map(describe).collect()
    }

    #[test]
    fn both_encodings_are_understood() {
        for (bytes, expected) in [
            ("\x1b[D", "left Press None"),
            ("\x1bOA", "up Press None"),
            ("\x1b[1;65:3C", "right Release None"),
            ("\x1b[15~", "f5 Press None"),
            ("Z", "z Press Some('Z')"),
            ("Я", "z Press Some('Я')"),
            ("\x03", "^c Press None"),
            ("\x1b[1089;5u", "^c Press Some('с')"),
            ("\x1b[950::122;1:2u", "z Repeat Some('ζ')"),
            ("\x1b[49:33;2u", "1 Press Some('!')"),
            ("\x1b[57441;2u", "left_shift Press None"),
            ("\x1b[12\x03", "^c Press None"),
            ("\x1b[O", "FocusLost"),
            ("\x1b[?15u", "Releases(true)"),
            ("\x1b[?1u", "Releases(false)"),
            ("\x1b]11;rgb:fdfd/f6f6/e3e3\x1b\\", "Background { is_light: true }"),
            ("\x1b]11;rgb:28/2c/34\x07", "Background { is_light: false }"),
        ] {
            assert_eq!(keys(bytes), [expected], "{bytes:?}");
        }
    }

    #[test]
    fn a_lone_escape_is_the_esc_key_only_after_a_wait() {
        let mut decoder = Decoder::default();
        assert_eq!(decoder.push(b"\x1b"), []);
        assert_eq!(decoder.time_out(), Some(press(Key::Esc)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn any_bytes_decode_the_same_however_they_are_split(
            bytes in prop::collection::vec(prop_oneof![prop::sample::select(&b"\x1b\x1b[[]O;:?0159u~A\\\x07"[..]), any::<u8>()], 0..60),
        ) {
            let mut decoder = Decoder::default();
            let one_by_one: Vec<_> = bytes.iter().flat_map(|&byte| decoder.push(&[byte])).collect();
            prop_assert_eq!(one_by_one, Decoder::default().push(&bytes));
        }
    }
}
