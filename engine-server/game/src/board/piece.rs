//! A piece at some place on the field, and the shape of each piece in the forms that a bitboard needs.

use minoline_protocol::types::{Cells, Kind, Location, Orientation};

use super::bitboard::WIDTH;

/// `x` and `y` are the piece's centre, which is one of its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    pub kind: Kind,
    pub orientation: Orientation,
    pub x: i8,
    pub y: i8,
}

/// Two pieces have the same footprint exactly when they cover the same cells, whichever way they face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Footprint {
    mask: u64,
    left: i8,
    bottom: i8,
}

impl Piece {
    #[inline]
    pub fn location(self) -> Location {
        Location { r#type: self.kind, orientation: self.orientation, x: self.x, y: self.y }
    }

    /// Returns its cells, sorted by x and then by y.
    #[inline]
    pub fn cells(self) -> Cells {
        self.location().cells()
    }

    /// Returns its cells, counted from its centre.
    #[inline]
    pub fn offsets(self) -> Cells {
        self.shape().offsets
    }

    #[inline]
    pub fn shape(self) -> &'static Shape {
        Shape::of(self.kind, self.orientation)
    }

    #[inline]
    pub fn moved(self, dx: i8, dy: i8) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }

    /// Returns the column of its leftmost cell.
    #[inline]
    pub fn left(self) -> i8 {
        self.x + self.shape().left
    }

    /// Returns the row of its lowest cell.
    #[inline]
    pub fn bottom(self) -> i8 {
        self.y + self.shape().bottom
    }

    /// Returns the row of its highest cell.
    #[inline]
    pub fn top(self) -> i8 {
        self.bottom() + self.shape().height - 1
    }

    #[inline]
    pub fn footprint(self) -> Footprint {
        Footprint { mask: self.shape().mask, left: self.left(), bottom: self.bottom() }
    }
}

impl From<Location> for Piece {
    #[inline]
    fn from(location: Location) -> Self {
        Self { kind: location.r#type, orientation: location.orientation, x: location.x, y: location.y }
    }
}

/// A shape within its bounding box. This is a T that faces north, with its centre at `C`:
///
/// ```text
/// .#.     left = -1, bottom = 0, width = 3, height = 2
/// #C#     mask = bits 0, 1, 2 and 11
/// ```
#[derive(Clone, Copy)]
pub struct Shape {
    /// The cells, counted from the centre.
    pub offsets: Cells,
    /// The left column of the box, counted from the centre.
    pub left: i8,
    /// The bottom row of the box, counted from the centre.
    pub bottom: i8,
    pub width: i8,
    pub height: i8,
    /// A word with the bits of the cells, when the box lies in the bottom left corner of a bitboard.
    pub mask: u64,
}

/// Returns after how many quarter turns a piece has the same shape again.
#[inline]
pub const fn distinct_shapes(kind: Kind) -> usize {
    match kind {
        Kind::O => 1,
        Kind::I | Kind::S | Kind::Z => 2,
        Kind::T | Kind::J | Kind::L => 4,
    }
}

/// The compiler works this table out. A `const fn` cannot use `for`, which is why the loops below use `while`.
static SHAPES: [[Shape; 4]; 7] = [
    shapes_of(Kind::I),
    shapes_of(Kind::O),
    shapes_of(Kind::T),
    shapes_of(Kind::J),
    shapes_of(Kind::L),
    shapes_of(Kind::S),
    shapes_of(Kind::Z),
];

const fn shapes_of(kind: Kind) -> [Shape; 4] {
    [
        Shape::from_offsets(kind.offsets(Orientation::North)),
        Shape::from_offsets(kind.offsets(Orientation::East)),
        Shape::from_offsets(kind.offsets(Orientation::South)),
        Shape::from_offsets(kind.offsets(Orientation::West)),
    ]
}

impl Shape {
    #[inline]
    pub fn of(kind: Kind, orientation: Orientation) -> &'static Self {
        &SHAPES[kind as usize][orientation as usize]
    }

    const fn from_offsets(offsets: Cells) -> Self {
        let (left, right) = extent(offsets, 0);
        let (bottom, top) = extent(offsets, 1);

        let mut mask = 0;
        let mut cell = 0;
        while cell < offsets.len() {
            let [x, y] = offsets[cell];
            mask |= 1 << ((y - bottom) * WIDTH + (x - left));
            cell += 1;
        }
        Self { offsets, left, bottom, width: right - left + 1, height: top - bottom + 1, mask }
    }
}

/// Returns the least and the greatest offset along an axis, which is 0 for x and 1 for y.
const fn extent(offsets: Cells, axis: usize) -> (i8, i8) {
    let mut least = i8::MAX;
    let mut greatest = i8::MIN;
    let mut cell = 0;
    while cell < offsets.len() {
        let offset = offsets[cell][axis];
        if offset < least {
            least = offset;
        }
        if offset > greatest {
            greatest = offset;
        }
        cell += 1;
    }
    (least, greatest)
}
