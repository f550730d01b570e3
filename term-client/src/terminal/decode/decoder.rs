//! Keeps the start of a sequence from one read to the next.

use std::time::Duration;

use super::paste::Paste;
use super::report::Report;
use super::sequence::{ESC, Sequence, split_first};
use crate::terminal::key::{Key, KeyEvent};

/// No sequence that the game uses is longer, so an unfinished one of more bytes is thrown away.
const LONGEST_SEQUENCE: usize = 64;
/// How long the rest of an escape sequence may take to arrive.
const SEQUENCE_PATIENCE: Duration = Duration::from_millis(50);
/// A network may stall in the middle of a paste, whose rest must not be taken for keys.
const PASTE_PATIENCE: Duration = Duration::from_secs(2);

/// Decodes a stream of bytes, wherever the reads happen to cut it.
#[derive(Default)]
pub struct Decoder {
    /// The start of a sequence whose end has not come.
    pending: Vec<u8>,
    /// A paste whose end has not come.
    paste: Option<Paste>,
}

impl Decoder {
    /// Takes the next bytes, and returns the reports that they complete.
    pub fn push(&mut self, bytes: &[u8]) -> Vec<Report> {
        self.pending.extend_from_slice(bytes);
        let mut reports = Vec::new();
        let mut rest = self.pending.as_slice();
        loop {
            if let Some(paste) = &mut self.paste {
                let Some(after_paste) = paste.push(rest) else {
                    rest = &[];
                    break;
                };
                reports.push(Report::Paste(paste.text()));
                self.paste = None;
                rest = after_paste;
            }

            let Some(split) = split_first(rest) else { break };
            rest = split.rest;
            if matches!(split.sequence, Sequence::Csi { parameters: "200", final_byte: b'~' }) {
                self.paste = Some(Paste::default());
            } else if let Some(report) = Report::of(split.sequence) {
                reports.push(report);
            }
        }
        self.pending = if rest.len() <= LONGEST_SEQUENCE { rest.to_vec() } else { Vec::new() };
        reports
    }

    /// If something has begun and not ended, returns how long to wait for more before calling `time_out`.
    pub fn patience(&self) -> Option<Duration> {
        if self.paste.is_some() {
            Some(PASTE_PATIENCE)
        } else if !self.pending.is_empty() {
            Some(SEQUENCE_PATIENCE)
        } else {
            None
        }
    }

    /// Gives up on what is unfinished, and returns a press of Esc if it was a lone `ESC`.
    ///
    /// In the legacy encoding that key sends the byte with which every sequence starts, so only the
    /// silence after it tells the two apart.
    pub fn time_out(&mut self) -> Option<Report> {
        let was_esc_key = self.pending == [ESC];
        self.pending.clear();
        self.paste = None;
        if was_esc_key { Some(Report::Key(KeyEvent::press(Key::Esc))) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn describe(report: &Report) -> String {
        let Report::Key(event) = report else { return format!("{report:?}") };
        let ctrl = if event.ctrl { "^" } else { "" };
        format!("{ctrl}{} {:?} {:?}", event.latin(), event.motion, event.text)
    }

    fn decode(bytes: &str) -> Vec<String> {
        Decoder::default().push(bytes.as_bytes()).iter().map(describe).collect()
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
            ("\x1b[49:33;2u", "! Press Some('!')"),
            ("\x1b[57441;2u", "left_shift Press None"),
            ("\x1b[12\x03", "^c Press None"),
            ("\x1b[<2;300;7M", "Mouse(MouseEvent { gesture: RightPress, x: 299, y: 6 })"),
            ("\x1b[<48;1;1M", "Mouse(MouseEvent { gesture: Drag, x: 0, y: 0 })"),
            ("\x1b[<0;1;1m", "Mouse(MouseEvent { gesture: Release, x: 0, y: 0 })"),
            ("\x1b[M q!", "Mouse(MouseEvent { gesture: LeftPress, x: 80, y: 0 })"),
            ("\x1b[O", "FocusLost"),
            ("\x1b[?62;4c", "AllAnswered"),
            ("\x1b[?15u", "Releases(true)"),
            ("\x1b[?1u", "Releases(false)"),
            ("\x1b]11;rgb:fdfd/f6f6/e3e3\x1b\\", "Background { is_light: true }"),
            ("\x1b]11;rgb:28/2c/34\x07", "Background { is_light: false }"),
        ] {
            assert_eq!(decode(bytes), [expected], "{bytes:?}");
        }
    }

    #[test]
    fn a_lone_escape_is_the_esc_key_only_after_a_wait() {
        let mut decoder = Decoder::default();
        assert_eq!(decoder.push(b"\x1b"), []);
        assert_eq!(decoder.time_out(), Some(Report::Key(KeyEvent::press(Key::Esc))));
    }

    #[test]
    fn a_paste_is_one_text_wherever_it_is_cut() {
        let bytes = b"\x1b[200~q\x03\r\n\x1b[20\x1b\x1b[201~x";
        for cut in 0..bytes.len() {
            let mut decoder = Decoder::default();
            let mut reports = decoder.push(&bytes[..cut]);
            reports.extend(decoder.push(&bytes[cut..]));

            let described: Vec<String> = reports.iter().map(describe).collect();
            assert_eq!(described, [r#"Paste("q\n[20")"#, "x Press Some('x')"]);
        }
    }

    /// Generates any byte, but half of the time one of those that sequences are made of.
    fn likely_byte() -> impl Strategy<Value = u8> {
        let sequence_bytes = b"\x1b\x1b[[]O;:?0159u~A\\\x07".as_slice();
        prop_oneof![prop::sample::select(sequence_bytes), any::<u8>()]
    }

    fn config() -> ProptestConfig {
        ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            cases: 2000,
            ..ProptestConfig::default()
        }
    }

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn any_bytes_decode_the_same_however_they_are_split(bytes in prop::collection::vec(likely_byte(), 0..60)) {
            let mut decoder = Decoder::default();
            let mut one_by_one = Vec::new();
            for &byte in &bytes {
                one_by_one.extend(decoder.push(&[byte]));
            }
            prop_assert_eq!(one_by_one, Decoder::default().push(&bytes));
        }
    }
}
