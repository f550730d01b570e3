//! How pieces turn: for each turn, the new orientation and the offsets to try.

use super::field::WIDTH;
use super::piece::{Kind, Orientation, Piece};
use super::plane::{FULL_ROW, in_every_row};

/// Each value is its number of clockwise quarter turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    Clockwise = 1,
    Half = 2,
    CounterClockwise = 3,
}

pub struct Turning {
    tests: [[[Tests; 3]; 4]; 7],
    /// For each kind, the orientations that it can have.
    orientations: [[bool; 4]; 7],
}

/// The Super Rotation System, with TETR.IO's half turns.
pub static SRS: Turning = Turning::new(System::Srs);
/// The shape turns inside its box, with no kicks. O stays as it is.
pub static IN_BOX: Turning = Turning::new(System::InBox);
/// The shape turns about its centre, with no kicks. I, S and Z have two orientations.
pub static NES: Turning = Turning::new(System::Nes);

#[derive(Clone, Copy)]
enum System {
    Srs,
    InBox,
    Nes,
}

#[derive(Clone, Copy)]
pub struct Tests {
    pub to: Orientation,
    kicks: [Kick; 6],
    count: usize,
}

#[derive(Clone, Copy)]
pub struct Kick {
    /// How the centre moves.
    pub offset: [i8; 2],
    /// How the corner of the bounding box moves, in bits of a plane.
    pub bits: i32,
    /// The columns from which that corner stays between the walls.
    pub columns: u64,
    /// Whether it makes a mini T-spin a full one.
    pub upgrades_spin: bool,
}

impl Tests {
    pub fn kicks(&self) -> &[Kick] {
        &self.kicks[..self.count]
    }
}

/// SRS as offsets by orientation: a quarter turn's kicks are those it leaves less those it enters.
/// The first of each keeps the piece in its box.
const fn offsets(kind: Kind) -> [[[i8; 2]; 5]; 4] {
    match kind {
        Kind::I => [
            [[0, 0], [-1, 0], [2, 0], [-1, 0], [2, 0]],
            [[-1, 0], [0, 0], [0, 0], [0, 1], [0, -2]],
            [[-1, 1], [1, 1], [-2, 1], [1, 0], [-2, 0]],
            [[0, 1], [0, 1], [0, 1], [0, -1], [0, 2]],
        ],
        Kind::O => [[[0, 0]; 5], [[0, -1]; 5], [[-1, -1]; 5], [[-1, 0]; 5]],
        _ => [
            [[0, 0]; 5],
            [[0, 0], [1, 0], [1, -1], [0, 2], [1, 2]],
            [[0, 0]; 5],
            [[0, 0], [-1, 0], [-1, -1], [0, 2], [-1, 2]],
        ],
    }
}

/// How the box moves in a half turn, by the orientation left. I tries the first two.
const HALF_TURN_KICKS: [[[i8; 2]; 6]; 4] = [
    [[0, 0], [0, 1], [1, 1], [-1, 1], [1, 0], [-1, 0]],
    [[0, 0], [1, 0], [1, 2], [1, 1], [0, 2], [0, 1]],
    [[0, 0], [0, -1], [-1, -1], [1, -1], [-1, 0], [1, 0]],
    [[0, 0], [-1, 0], [-1, 2], [-1, 1], [0, 2], [0, 1]],
];

/// The height of the box that `piece` turns in, as the y that it would have facing north.
pub fn box_row(piece: Piece) -> i8 {
    piece.y + offsets(piece.kind)[piece.orientation as usize][0][1]
}

impl Turning {
    pub fn tests(&self, kind: Kind, from: Orientation, turn: Turn) -> &Tests {
        &self.tests[kind as usize][from as usize][turn as usize - 1]
    }

    pub fn orientations(&self, kind: Kind) -> [bool; 4] {
        self.orientations[kind as usize]
    }

    const fn new(system: System) -> Self {
        let mut tests = [[[system.tests(Kind::I, 0, 1); 3]; 4]; 7];
        let mut orientations = [[false; 4]; 7];
        let mut i = 0;
        while i < 7 * 4 * 3 {
            let (kind, from, turn) = (i / 12, i / 3 % 4, i % 3);
            tests[kind][from][turn] = system.tests(Kind::ALL[kind], from, turn + 1);
            orientations[kind][tests[kind][from][turn].to as usize] = true;
            i += 1;
        }
        Self { tests, orientations }
    }
}

impl System {
    const fn tests(self, kind: Kind, from: usize, quarters: usize) -> Tests {
        let turned = (from + quarters) % 4;
        let (to, count) = match (self, kind) {
            (Self::Srs, Kind::O) => (turned, 1),
            (Self::Srs, Kind::I) if quarters == 2 => (turned, 2),
            (Self::Srs, _) => (turned, if quarters == 2 { 6 } else { 5 }),
            (Self::InBox, Kind::O) => (0, 0),
            (Self::Nes, Kind::O) => (2, 0),
            (Self::Nes, Kind::I) => ([2, 3][turned % 2], 1),
            (Self::Nes, Kind::S | Kind::Z) => ([2, 1][turned % 2], 1),
            (Self::InBox | Self::Nes, _) => (turned, 1),
        };
        let (old, new) = (kind.shape(Orientation::ALL[from]), kind.shape(Orientation::ALL[to]));
        let (leaves, enters) = (offsets(kind)[from], offsets(kind)[to]);
        let mut kicks = [Kick { offset: [0, 0], bits: 0, columns: 0, upgrades_spin: false }; 6];
        let mut i = 0;
        while i < count {
            let (test, extra) = if quarters == 2 { (0, HALF_TURN_KICKS[from][i]) } else { (i, [0, 0]) };
            let offset = match self {
                Self::Nes => [0, 0],
                _ => [leaves[test][0] - enters[test][0] + extra[0], leaves[test][1] - enters[test][1] + extra[1]],
            };
            let (dx, dy) = (offset[0] + new.left - old.left, offset[1] + new.bottom - old.bottom);
            let columns = in_every_row(if dx < 0 { FULL_ROW << -dx } else { FULL_ROW >> dx });
            kicks[i] = Kick { offset, bits: (dy * WIDTH + dx) as i32, columns, upgrades_spin: test == 4 };
            i += 1;
        }
        Tests { to: Orientation::ALL[to], kicks, count }
    }
}
