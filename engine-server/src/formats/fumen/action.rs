//! The one number that holds a page's piece and its flags.

use minoline_protocol::types::{Cell, Kind, Location, Orientation};

use super::digits::{Reader, take, write_number};
use super::error::PageError;
use super::field::{COLORS, ROWS, WIDTH, listed_cells};

const DIGITS: usize = 3;
const KINDS: usize = 8;
const ORIENTATIONS: [Orientation; 4] = [Orientation::South, Orientation::East, Orientation::North, Orientation::West];

const RISE: usize = 1;
const MIRROR: usize = 2;
/// Without this flag on the first page, a viewer draws the pieces in the colours of older games.
const MODERN_COLORS: usize = 4;
const COMMENT: usize = 8;
const NO_LOCK: usize = 16;

pub struct Action {
    pub piece: Option<Location>,
    pub rise: bool,
    pub mirror: bool,
    pub has_comment: bool,
    pub lock: bool,
}

pub fn read(reader: &mut Reader, rows: usize) -> Result<Action, PageError> {
    let mut number = reader.number(DIGITS)?;
    let color = COLORS[take(&mut number, KINDS)];
    let orientation = ORIENTATIONS[take(&mut number, ORIENTATIONS.len())];
    let cell = take(&mut number, listed_cells(rows));
    let flags = number;

    let mut piece = None;
    if let Cell::Piece(kind) = color {
        let [dx, dy] = offset_of_centre(kind, orientation);
        let x = (cell % WIDTH) as i8 + dx;
        let y = rows as i8 - 1 - (cell / WIDTH) as i8 + dy;
        piece = Some(Location { r#type: kind, orientation, x, y });
    }
    Ok(Action {
        piece,
        rise: flags & RISE != 0,
        mirror: flags & MIRROR != 0,
        has_comment: flags & COMMENT != 0,
        lock: flags & NO_LOCK == 0,
    })
}

/// Fumen names a piece by a cell that is not always its centre in our sense.
fn offset_of_centre(kind: Kind, orientation: Orientation) -> [i8; 2] {
    use Orientation::{East, North, South, West};
    match (kind, orientation) {
        (Kind::O, West) => [1, -1],
        (Kind::O | Kind::I, South) | (Kind::Z, West) => [1, 0],
        (Kind::O | Kind::S | Kind::Z, North) | (Kind::I, West) => [0, -1],
        (Kind::S, East) => [-1, 0],
        _ => [0, 0],
    }
}

pub fn write_without_piece(text: &mut String, has_comment: bool) {
    let flags = if has_comment { MODERN_COLORS | COMMENT } else { MODERN_COLORS };
    write_number(text, flags * listed_cells(ROWS) * ORIENTATIONS.len() * KINDS, DIGITS);
}
