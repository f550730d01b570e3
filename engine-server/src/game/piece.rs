//! The seven pieces and their shapes.

use serde::{Deserialize, Serialize};

use super::field::WIDTH;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Kind {
    I,
    O,
    T,
    J,
    L,
    S,
    Z,
}

impl Kind {
    pub const ALL: [Kind; 7] = [Kind::I, Kind::O, Kind::T, Kind::J, Kind::L, Kind::S, Kind::Z];

    pub fn letter(self) -> u8 {
        b"IOTJLSZ"[self as usize]
    }

    /// After this many quarter turns the shape repeats.
    pub const fn distinct_shapes(self) -> usize {
        match self {
            Kind::O => 1,
            Kind::I | Kind::S | Kind::Z => 2,
            Kind::T | Kind::J | Kind::L => 4,
        }
    }

    pub const fn shape(self, orientation: Orientation) -> &'static Shape {
        &SHAPES[self as usize][orientation as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Orientation {
    North,
    East,
    South,
    West,
}

impl Orientation {
    pub const ALL: [Orientation; 4] = [Self::North, Self::East, Self::South, Self::West];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Spin {
    None,
    Mini,
    Full,
}

/// A piece somewhere on the field. `x` and `y` are its centre, which is one of its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Piece {
    pub kind: Kind,
    pub orientation: Orientation,
    pub x: i8,
    pub y: i8,
}

impl Piece {
    pub fn shape(self) -> &'static Shape {
        self.kind.shape(self.orientation)
    }

    /// Sorted by x, then y.
    pub fn cells(self) -> [[i8; 2]; 4] {
        self.shape().cells.map(|[x, y]| [self.x + x, self.y + y])
    }

    pub fn moved(self, dx: i8, dy: i8) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }

    pub fn left(self) -> i8 {
        self.x + self.shape().left
    }

    pub fn bottom(self) -> i8 {
        self.y + self.shape().bottom
    }

    /// Equal exactly when two pieces cover the same cells.
    pub fn footprint(self) -> (u64, i8, i8) {
        (self.shape().mask, self.left(), self.bottom())
    }
}

#[derive(Clone, Copy)]
pub struct Shape {
    /// Offsets from the centre.
    pub cells: [[i8; 2]; 4],
    /// The bottom left of the bounding box, from the centre.
    pub left: i8,
    pub bottom: i8,
    pub width: i8,
    pub height: i8,
    /// The cells as bits of a field, with the bounding box at its origin.
    pub mask: u64,
    /// The numbers of those bits.
    pub bits: [u32; 4],
}

/// Each piece facing north, in the order of `Kind`.
const NORTH: [[[i8; 2]; 4]; 7] = [
    [[-1, 0], [0, 0], [1, 0], [2, 0]],
    [[0, 0], [0, 1], [1, 0], [1, 1]],
    [[-1, 0], [0, 0], [0, 1], [1, 0]],
    [[-1, 0], [-1, 1], [0, 0], [1, 0]],
    [[-1, 0], [0, 0], [1, 0], [1, 1]],
    [[-1, 0], [0, 0], [0, 1], [1, 1]],
    [[-1, 1], [0, 0], [0, 1], [1, 0]],
];

static SHAPES: [[Shape; 4]; 7] = {
    let mut shapes = [[Shape::of(NORTH[0], 0); 4]; 7];
    let mut i = 0;
    while i < 28 {
        shapes[i / 4][i % 4] = Shape::of(NORTH[i / 4], i % 4);
        i += 1;
    }
    shapes
};

impl Shape {
    const fn of(mut cells: [[i8; 2]; 4], quarter_turns: usize) -> Self {
        let (mut left, mut bottom, mut right, mut top) = (0, 0, 0, 0);
        let mut i = 0;
        while i < 4 {
            let [x, y] = cells[i];
            cells[i] = [[x, y], [y, -x], [-x, -y], [-y, x]][quarter_turns];
            let [x, y] = cells[i];
            (left, right) = (if x < left { x } else { left }, if x > right { x } else { right });
            (bottom, top) = (if y < bottom { y } else { bottom }, if y > top { y } else { top });
            let mut at = i;
            while at > 0 && cells[at - 1][0] * 8 + cells[at - 1][1] > x * 8 + y {
                cells.swap(at - 1, at);
                at -= 1;
            }
            i += 1;
        }
        let (mut mask, mut bits) = (0, [0; 4]);
        while i > 0 {
            i -= 1;
            bits[i] = ((cells[i][1] - bottom) * WIDTH + cells[i][0] - left) as u32;
            mask |= 1 << bits[i];
        }
        Self { cells, left, bottom, width: right - left + 1, height: top - bottom + 1, mask, bits }
    }
}
