//! Cuts a byte stream into numbered lines, in bounded memory, and writes messages as lines.

use std::ops::Range;

use crate::text::without_byte_order_mark;

/// The longest line that an engine reads.
pub const MAX_LINE: usize = 1 << 20;

/// Appends `message` to `out` as one line.
pub fn write_line(out: &mut Vec<u8>, message: &impl serde::Serialize) {
    serde_json::to_writer(&mut *out, message).expect("the protocol's types always make JSON");
    out.push(b'\n');
}

/// One line that is not blank, without its line ending or byte-order mark.
#[derive(Debug, PartialEq)]
pub struct Line<'a> {
    pub number: u64,
    pub text: Result<&'a str, LineError>,
    /// False if the stream ended before the newline.
    pub complete: bool,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum LineError {
    #[error("the line is longer than the limit of {} MiB", .0 >> 20)]
    TooLong(usize),
    #[error("the engine is too short of memory for a line this long; send shorter ones, or try again later")]
    NoMemory,
    #[error("the text is UTF-16; save it as UTF-8")]
    Utf16,
    #[error("byte {0} is not UTF-8; send text as UTF-8")]
    NotUtf8(usize),
}

/// The bytes that have arrived and have not yet been taken as lines.
pub struct Lines {
    buffer: Vec<u8>,
    /// Where the first unread line starts.
    start: usize,
    /// No newline lies between `start` and here.
    searched: usize,
    limit: usize,
    number: u64,
    /// The rest of an overlong line is being thrown away.
    skipping: bool,
    /// The unfinished line is to be treated as overlong.
    refused: bool,
    ended: bool,
}

impl Lines {
    pub fn new(limit: usize) -> Self {
        Self {
            buffer: Vec::new(),
            start: 0,
            searched: 0,
            limit,
            number: 0,
            skipping: false,
            refused: false,
            ended: false,
        }
    }

    pub fn set_limit(&mut self, limit: usize) {
        self.limit = limit;
    }

    /// Adds bytes. Take every line before the next call, or memory is not bounded.
    pub fn push(&mut self, bytes: &[u8]) {
        self.buffer.drain(..self.start);
        self.searched -= self.start;
        self.start = 0;
        // One long line must not keep its memory for as long as the connection lasts.
        let needed = (self.buffer.len() + bytes.len()).max(2048);
        if self.buffer.capacity() > 4 * needed {
            self.buffer.shrink_to(needed);
        }
        self.buffer.extend_from_slice(bytes);
    }

    /// Marks the end of the stream, which makes a last line without a newline available.
    pub fn end(&mut self) {
        self.ended = true;
    }

    /// Gives the unfinished line up, as if it were over the limit. Take every line before this call.
    pub fn refuse_line(&mut self) {
        self.refused = !self.skipping;
    }

    pub fn has_ended(&self) -> bool {
        self.ended
    }

    /// Returns the next line that is not blank, or None if more bytes must come first.
    pub fn next_line(&mut self) -> Option<Line<'_>> {
        loop {
            let cut = self.cut_line()?;
            self.number += 1;
            if std::mem::take(&mut self.refused) {
                return Some(Line { number: self.number, text: Err(LineError::NoMemory), complete: true });
            }
            if cut.bytes.len() > self.limit {
                let text = Err(LineError::TooLong(self.limit));
                return Some(Line { number: self.number, text, complete: true });
            }
            let is_blank = without_byte_order_mark(&self.buffer[cut.bytes.clone()]).trim_ascii().is_empty();
            if !is_blank {
                let text = decode(without_byte_order_mark(&self.buffer[cut.bytes]).trim_ascii_end());
                return Some(Line { number: self.number, text, complete: cut.has_newline });
            }
        }
    }

    /// Takes the next line out of the unread bytes. A line that is over the limit is cut at once,
    /// without waiting for its end, and the rest of it is thrown away as it comes.
    fn cut_line(&mut self) -> Option<Cut> {
        loop {
            let newline = memchr::memchr(b'\n', &self.buffer[self.searched..]);
            let end = match newline {
                Some(offset) => self.searched + offset,
                None => self.buffer.len(),
            };
            let cut = Cut { bytes: self.start..end, has_newline: newline.is_some() };
            self.searched = if cut.has_newline { end + 1 } else { end };

            if self.skipping {
                self.start = self.searched;
                if !cut.has_newline {
                    return None;
                }
                self.skipping = false;
                continue;
            }
            let is_too_long = cut.bytes.len() > self.limit || self.refused;
            let is_last = self.ended && !cut.bytes.is_empty();
            if !(cut.has_newline || is_too_long || is_last) {
                return None;
            }
            self.start = self.searched;
            self.skipping = !cut.has_newline;
            return Some(cut);
        }
    }
}

/// Where a line lies in the buffer.
struct Cut {
    bytes: Range<usize>,
    has_newline: bool,
}

fn decode(line: &[u8]) -> Result<&str, LineError> {
    match line {
        // UTF-16 starts with its byte-order mark, or has a zero beside the opening brace.
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{', 0, ..] | [0, b'{', ..] => Err(LineError::Utf16),
        _ => str::from_utf8(line).map_err(|error| LineError::NotUtf8(error.valid_up_to() + 1)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(stream: &[u8], chunk: usize) -> Vec<String> {
        let mut lines = Lines::new(8);
        let mut found = Vec::new();
        for bytes in stream.chunks(chunk).chain([&[][..]]) {
            lines.push(bytes);
            if bytes.is_empty() {
                lines.end();
            }
            while let Some(line) = lines.next_line() {
                found.push(format!("{} {:?}", line.number, line.text));
            }
            assert!(lines.buffer.len() <= 8 + chunk);
        }
        found
    }

    #[test]
    fn lines_are_the_same_however_the_bytes_arrive() {
        let stream = b"\xef\xbb\xbfone\r\n\n \t\r\n12345678\nfar too long to be kept\na\xff\nlast";
        let expected =
            [r#"1 Ok("one")"#, r#"4 Ok("12345678")"#, "5 Err(TooLong(8))", "6 Err(NotUtf8(2))", r#"7 Ok("last")"#];
        for chunk in 1..=stream.len() {
            assert_eq!(split(stream, chunk), expected, "chunks of {chunk}");
        }
    }
}
