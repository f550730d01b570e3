//! Collects a bracketed paste: the text between `ESC [ 200 ~` and `ESC [ 201 ~`, none of which is a key.

const END: &[u8] = b"\x1b[201~";
/// The rest of a longer paste is thrown away. This is past the limit on a position, so none is cut unnoticed.
const LONGEST_PASTE: usize = 320 << 10;

#[derive(Default)]
pub struct Paste {
    bytes: Vec<u8>,
    /// How many bytes of `END` have just come.
    end_matched: usize,
}

impl Paste {
    /// Takes the next bytes. If the paste ends among them, returns those that follow it.
    pub fn push<'a>(&mut self, bytes: &'a [u8]) -> Option<&'a [u8]> {
        for (index, &byte) in bytes.iter().enumerate() {
            if byte != END[self.end_matched] {
                self.keep(&END[..self.end_matched]);
                self.end_matched = 0;
            }

            if byte == END[self.end_matched] {
                self.end_matched += 1;
            } else {
                self.keep(&[byte]);
            }
            if self.end_matched == END.len() {
                return Some(&bytes[index + 1..]);
            }
        }
        None
    }

    fn keep(&mut self, bytes: &[u8]) {
        if self.bytes.len() < LONGEST_PASTE {
            self.bytes.extend_from_slice(bytes);
        }
    }

    /// Returns the text, with `\n` between its lines and no other control character.
    pub fn text(&self) -> String {
        let mut text = String::from_utf8_lossy(&self.bytes).replace("\r\n", "\n").replace('\r', "\n");
        text.retain(|character| character == '\n' || !character.is_control());
        text
    }
}
