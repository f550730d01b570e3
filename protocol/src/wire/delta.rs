//! Writes a delta's line. Nearly all that an engine sends is deltas, so their common parts are
//! written by hand: serde would check every name for escapes each time.

use super::{Cells, Event, Id, Kind, Location, Orientation, Placement, ROWS, Spin, write_json};

/// A `Message::Delta` with the `changes` that an `Update` wrote.
pub struct Delta<'a> {
    pub game: u64,
    pub seq: u64,
    pub changes: &'a [u8],
    pub events: &'a [Event],
}

/// Writes text as it is, and then maybe a value.
macro_rules! put {
    ($out:ident, $text:literal $(, $value:expr)?) => {{
        $out.extend_from_slice($text.as_bytes());
        $($value.write($out);)?
    }};
}

impl Delta<'_> {
    pub fn write_push(&self, out: &mut Vec<u8>) {
        self.write_fields(out);
        put!(out, ",\"push\":true}\n");
    }

    pub fn write_reply(&self, out: &mut Vec<u8>, id: Option<&Id>, moves: Option<&[Placement]>) {
        self.write_fields(out);
        if let Some(moves) = moves {
            put!(out, r#","moves":"#, moves);
        }
        if let Some(id) = id {
            put!(out, r#","id":"#);
            write_json(out, id);
        }
        put!(out, "}\n");
    }

    fn write_fields(&self, out: &mut Vec<u8>) {
        put!(out, r#"{"type":"delta","game":"#, self.game);
        put!(out, r#","seq":"#, self.seq);
        put!(out, r#","patch":{"#);
        out.extend_from_slice(self.changes);
        close(out, b'}');
        put!(out, r#","events":"#, self.events);
    }
}

/// Ends an object or a list whose entries were each written with a comma after them.
pub(super) fn close(out: &mut Vec<u8>, bracket: u8) {
    match out.last_mut() {
        Some(last @ b',') => *last = bracket,
        _ => out.push(bracket),
    }
}

/// Writes what serde would.
pub(super) trait Plain {
    fn write(&self, out: &mut Vec<u8>);
}

impl<T: Plain> Plain for [T] {
    fn write(&self, out: &mut Vec<u8>) {
        out.push(b'[');
        for item in self {
            item.write(out);
            out.push(b',');
        }
        close(out, b']');
    }
}

impl Plain for u64 {
    fn write(&self, out: &mut Vec<u8>) {
        write_json(out, self);
    }
}

impl Plain for bool {
    fn write(&self, out: &mut Vec<u8>) {
        write_json(out, self);
    }
}

impl Plain for i8 {
    fn write(&self, out: &mut Vec<u8>) {
        match *self {
            digit @ 0..10 => out.push(b'0' + digit as u8),
            _ => write_json(out, self),
        }
    }
}

/// The cells of a piece lie on the board, so x has one digit and y at most two.
impl Plain for Cells {
    fn write(&self, out: &mut Vec<u8>) {
        let (mut text, mut end) = ([b'['; 36], 1);
        for &[x, y] in self {
            text[end..end + 8].copy_from_slice(&CELL_IN_ROW[y as usize]);
            text[end + 1] = b'0' + x as u8;
            end += 6 + usize::from(y >= 10);
        }
        text[end - 1] = b']';
        out.extend_from_slice(&text[..end]);
    }
}

/// `[x,y],` for each y, filled up to one word.
const CELL_IN_ROW: [[u8; 8]; ROWS] = {
    let (mut texts, mut y) = ([[0; 8]; ROWS], 0);
    while y < ROWS as u8 {
        let (tens, ones) = (b'0' + y / 10, b'0' + y % 10);
        texts[y as usize] = match y {
            ..10 => [b'[', b'x', b',', ones, b']', b',', 0, 0],
            _ => [b'[', b'x', b',', tens, ones, b']', b',', 0],
        };
        y += 1;
    }
    texts
};

impl Plain for Kind {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&[b'"', self.letter(), b'"']);
    }
}

impl Plain for Orientation {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice([r#""north""#, r#""east""#, r#""south""#, r#""west""#][*self as usize].as_bytes());
    }
}

impl Plain for Spin {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice([br#""none""#, br#""mini""#, br#""full""#][*self as usize]);
    }
}

impl Plain for Location {
    fn write(&self, out: &mut Vec<u8>) {
        put!(out, r#"{"type":"#, self.r#type);
        put!(out, r#","orientation":"#, self.orientation);
        put!(out, r#","x":"#, self.x);
        put!(out, r#","y":"#, self.y);
        out.push(b'}');
    }
}

impl Plain for Event {
    fn write(&self, out: &mut Vec<u8>) {
        let Self::Lock { location, cells, spin, finesse_fault } = self else { return write_json(out, self) };
        put!(out, r#"{"type":"lock","location":"#, location);
        put!(out, r#","cells":"#, cells);
        put!(out, r#","spin":"#, spin);
        put!(out, r#","finesse_fault":"#, finesse_fault);
        out.push(b'}');
    }
}

impl Plain for Placement {
    fn write(&self, out: &mut Vec<u8>) {
        let Self { location, spin, cells, hold, path: None, result: None } = self else { return write_json(out, self) };
        put!(out, r#"{"location":"#, location);
        put!(out, r#","spin":"#, spin);
        put!(out, r#","cells":"#, cells);
        put!(out, r#","hold":"#, hold);
        out.push(b'}');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_as_serde(value: &(impl Plain + serde::Serialize + ?Sized)) {
        let mut text = Vec::new();
        value.write(&mut text);
        assert_eq!(String::from_utf8(text).unwrap(), serde_json::to_string(value).unwrap());
    }

    #[test]
    fn what_is_written_by_hand_is_what_serde_would_write() {
        let orientations = [Orientation::North, Orientation::East, Orientation::South, Orientation::West];
        for number in 0..84 {
            let (x, y) = (2 + number as i8 % 6, 2 + number as i8 % 36);
            let location = Location { r#type: Kind::ALL[number % 7], orientation: orientations[number % 4], x, y };
            let (cells, spin) = (location.cells(), [Spin::None, Spin::Mini, Spin::Full][number % 3]);
            assert_as_serde(&[Event::Lock { location, cells, spin, finesse_fault: y > 9 }, Event::Bell][..]);
            let path = (number % 5 == 0).then(Vec::new);
            assert_as_serde(&Placement { location, spin, cells, hold: y > 9, path, result: None });
        }
    }
}
