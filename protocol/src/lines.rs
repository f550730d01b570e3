//! Cuts a byte stream into numbered lines, in bounded memory.

/// The longest line that an engine reads.
pub const MAX_LINE: usize = 1 << 20;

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
    #[error("the text is UTF-16; save it as UTF-8")]
    Utf16,
    #[error("byte {0} is not UTF-8; send text as UTF-8")]
    NotUtf8(usize),
}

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
    ended: bool,
}

impl Lines {
    pub fn new(limit: usize) -> Self {
        Self { buffer: Vec::new(), start: 0, searched: 0, limit, number: 0, skipping: false, ended: false }
    }

    /// Adds bytes. Take every line before the next call, or memory is not bounded.
    pub fn push(&mut self, bytes: &[u8]) {
        self.buffer.drain(..self.start);
        self.searched -= self.start;
        self.start = 0;
        if self.buffer.is_empty() {
            self.buffer.shrink_to(2 * bytes.len().max(512));
        }
        self.buffer.extend_from_slice(bytes);
    }

    /// Marks the end of the stream, which makes a last line without a newline available.
    pub fn end(&mut self) {
        self.ended = true;
    }

    pub fn has_ended(&self) -> bool {
        self.ended
    }

    pub fn next_line(&mut self) -> Option<Line<'_>> {
        loop {
            let start = self.start;
            let newline = memchr::memchr(b'\n', &self.buffer[self.searched..]);
            let complete = newline.is_some();
            let end = newline.map_or(self.buffer.len(), |at| self.searched + at);
            let too_long = end - start > self.limit;
            self.searched = end + usize::from(complete);
            let is_last = self.ended && end > start;
            if !(complete || too_long || is_last || self.skipping) {
                return None;
            }
            self.start = self.searched;
            if std::mem::replace(&mut self.skipping, !complete) {
                if complete {
                    continue;
                }
                return None;
            }
            self.number += 1;
            if too_long {
                let text = Err(LineError::TooLong(self.limit));
                return Some(Line { number: self.number, text, complete: true });
            }
            if !without_mark(&self.buffer[start..end]).trim_ascii().is_empty() {
                let text = decode(without_mark(&self.buffer[start..end]).trim_ascii_end());
                return Some(Line { number: self.number, text, complete });
            }
        }
    }
}

/// Any line may open with a byte-order mark, because files get concatenated.
fn without_mark(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)
}

fn decode(line: &[u8]) -> Result<&str, LineError> {
    match line {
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
