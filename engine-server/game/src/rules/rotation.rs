//! How pieces appear and turn, with the numbers of the Super Rotation System (SRS).
//!
//! A turn first rotates the piece about its centre. If the piece does not fit there, the turn tries a
//! list of other places in order, and takes the first that fits. Each try is called a kick. Here a T at
//! the wall turns from east to north. Its first kick, (0,0), is blocked, and its second, (1,0), fits:
//!
//! ```text
//!  |#..       |#..       |.#.
//!  |C#.  ->  #|C#.  ->   |#C#
//!  |#..       |...       |...
//! ```
//!
//! SRS need not list the kicks of all eight quarter turns. It gives each orientation five offsets, and a
//! kick is an offset of the orientation that the piece leaves, less the same offset of the one it enters.
//!
//! I and O turn about a corner between cells, but our centre is always a cell. Their first offsets make
//! up for that, so the first kick of any piece leaves it in the square box that it seems to turn in.

use std::sync::LazyLock;

use minoline_protocol::types::{Action, Kind, Orientation};

use crate::board::Piece;

/// The way that a new piece faces, and where its centre is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spawn {
    pub orientation: Orientation,
    pub x: i8,
    pub y: i8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    Clockwise,
    CounterClockwise,
    Half,
}

impl Turn {
    pub const ALL: [Self; 3] = [Self::Clockwise, Self::CounterClockwise, Self::Half];

    /// Returns the turn that an action makes, if it makes one.
    pub fn of(action: Action) -> Option<Self> {
        match action {
            Action::RotateCw => Some(Self::Clockwise),
            Action::RotateCcw => Some(Self::CounterClockwise),
            Action::Rotate180 => Some(Self::Half),
            _ => None,
        }
    }

    #[inline]
    pub fn clockwise_quarters(self) -> usize {
        match self {
            Self::Clockwise => 1,
            Self::Half => 2,
            Self::CounterClockwise => 3,
        }
    }

    fn applied_to(self, orientation: Orientation) -> Orientation {
        Orientation::ALL[(orientation as usize + self.clockwise_quarters()) % 4]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RotationSystem {
    /// This is the Super Rotation System, with TETR.IO's half turns.
    Srs,
    /// This is TETR.IO's SRS+. In it, I kicks to the left as it does to the right.
    SrsPlus,
    /// A piece turns inside its box and tries no other place. O does not turn.
    InBox,
    /// A piece turns about its centre and tries no other place. O does not turn, and I, S and Z have
    /// only two orientations.
    Nes,
}

/// One turn of one kind of piece from one orientation.
#[derive(Default)]
pub struct Rotation {
    pub to: Orientation,
    /// The turn takes the first of these that fits, and fails if none does.
    pub kicks: Vec<Kick>,
}

pub struct Kick {
    /// The piece's centre moves by this.
    pub offset: Offset,
    /// Whether the kick makes a mini T-spin a full one.
    pub upgrades_spin: bool,
}

/// The fifth kick makes any T-spin a full one. In SRS only that of a quarter turn does.
const UPGRADING_KICK: usize = 4;

/// The indices are the kind, the orientation that the piece leaves, and the turn.
type Rotations = [[[Rotation; 3]; 4]; 7];

/// A search turns pieces millions of times, so each system's rotations are worked out only once.
static ROTATIONS: LazyLock<[Rotations; 4]> = LazyLock::new(|| RotationSystem::ALL.map(RotationSystem::all_rotations));

impl RotationSystem {
    pub const ALL: [Self; 4] = [Self::Srs, Self::SrsPlus, Self::InBox, Self::Nes];

    #[inline]
    pub fn rotation(self, kind: Kind, from: Orientation, turn: Turn) -> &'static Rotation {
        &ROTATIONS[self as usize][kind as usize][from as usize][turn as usize]
    }

    /// Whether a piece of this kind can ever face this way.
    #[inline]
    pub fn has_orientation(self, kind: Kind, orientation: Orientation) -> bool {
        self.stand_in(kind, orientation) == orientation
    }

    /// Returns the orientation that a piece takes when a turn would make it face `wanted`.
    #[inline]
    pub fn stand_in(self, kind: Kind, wanted: Orientation) -> Orientation {
        use Orientation::{East, North, South, West};
        match (self, kind, wanted) {
            (Self::InBox, Kind::O, _) => North,
            (Self::Nes, Kind::O, _) => South,
            (Self::Nes, Kind::I | Kind::S | Kind::Z, North) => South,
            (Self::Nes, Kind::I, East) => West,
            (Self::Nes, Kind::S | Kind::Z, West) => East,
            _ => wanted,
        }
    }

    fn all_rotations(self) -> Rotations {
        let mut rotations = Rotations::default();
        for kind in Kind::ALL {
            for from in Orientation::ALL {
                for turn in Turn::ALL {
                    rotations[kind as usize][from as usize][turn as usize] = self.work_out(kind, from, turn);
                }
            }
        }
        rotations
    }

    fn work_out(self, kind: Kind, from: Orientation, turn: Turn) -> Rotation {
        let to = self.stand_in(kind, turn.applied_to(from));
        let offsets = match self {
            Self::Srs | Self::SrsPlus if turn == Turn::Half => half_turn_kicks(kind, from, to),
            Self::SrsPlus if kind == Kind::I => even_i_kicks(from, turn),
            Self::Srs | Self::SrsPlus => quarter_turn_kicks(kind, from, to),
            Self::InBox | Self::Nes if kind == Kind::O => Vec::new(),
            Self::InBox => vec![turn_in_box(kind, from, to)],
            Self::Nes => vec![[0, 0]],
        };

        let mut kicks = Vec::new();
        for (index, offset) in offsets.into_iter().enumerate() {
            let upgrades_spin = index == UPGRADING_KICK && (turn != Turn::Half || self == Self::SrsPlus);
            kicks.push(Kick { offset, upgrades_spin });
        }
        Rotation { to, kicks }
    }
}

/// Returns the height of the box that `piece` turns in, as the y that the piece would have facing north.
/// Unlike the piece's own y, this does not change in a turn without a kick.
#[inline]
pub fn box_row(piece: Piece) -> i8 {
    let [_, dy] = turn_in_box(piece.kind, piece.orientation, Orientation::North);
    piece.y + dy
}

/// A move by `[dx, dy]`.
pub type Offset = [i8; 2];

// Each of these tables has one line for each orientation: north, east, south and west.

const I_OFFSETS: [[Offset; 5]; 4] = [
    [[0, 0], [-1, 0], [2, 0], [-1, 0], [2, 0]],
    [[-1, 0], [0, 0], [0, 0], [0, 1], [0, -2]],
    [[-1, 1], [1, 1], [-2, 1], [1, 0], [-2, 0]],
    [[0, 1], [0, 1], [0, 1], [0, -1], [0, 2]],
];

const O_OFFSETS: [[Offset; 1]; 4] = [[[0, 0]], [[0, -1]], [[-1, -1]], [[-1, 0]]];

const OTHER_OFFSETS: [[Offset; 5]; 4] = [
    [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]],
    [[0, 0], [1, 0], [1, -1], [0, 2], [1, 2]],
    [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]],
    [[0, 0], [-1, 0], [-1, -1], [0, 2], [-1, 2]],
];

/// SRS has no half turns, so these are TETR.IO's. They say how the box moves, by the orientation left.
const HALF_TURN_KICKS: [[Offset; 6]; 4] = [
    [[0, 0], [0, 1], [1, 1], [-1, 1], [1, 0], [-1, 0]],
    [[0, 0], [1, 0], [1, 2], [1, 1], [0, 2], [0, 1]],
    [[0, 0], [0, -1], [-1, -1], [1, -1], [-1, 0], [1, 0]],
    [[0, 0], [-1, 0], [-1, 2], [-1, 1], [0, 2], [0, 1]],
];

/// These say how the box of an I moves in SRS+, by the orientation left: clockwise, and then counter-clockwise.
const EVEN_I_KICKS: [[[Offset; 5]; 2]; 4] = [
    [[[0, 0], [1, 0], [-2, 0], [-2, -1], [1, 2]], [[0, 0], [-1, 0], [2, 0], [2, -1], [-1, 2]]],
    [[[0, 0], [-1, 0], [2, 0], [-1, 2], [2, -1]], [[0, 0], [-1, 0], [2, 0], [-1, -2], [2, 1]]],
    [[[0, 0], [2, 0], [-1, 0], [2, 1], [-1, -2]], [[0, 0], [-2, 0], [1, 0], [-2, 1], [1, -2]]],
    [[[0, 0], [1, 0], [-2, 0], [1, -2], [-2, 1]], [[0, 0], [1, 0], [-2, 0], [1, 2], [-2, -1]]],
];

fn srs_offsets(kind: Kind, orientation: Orientation) -> &'static [Offset] {
    match kind {
        Kind::I => &I_OFFSETS[orientation as usize],
        Kind::O => &O_OFFSETS[orientation as usize],
        _ => &OTHER_OFFSETS[orientation as usize],
    }
}

/// Returns how the centre moves when a piece turns and its box stays where it is.
pub fn turn_in_box(kind: Kind, from: Orientation, to: Orientation) -> Offset {
    difference(srs_offsets(kind, from)[0], srs_offsets(kind, to)[0])
}

/// Returns how the centre moves in each kick of a quarter turn.
fn quarter_turn_kicks(kind: Kind, from: Orientation, to: Orientation) -> Vec<Offset> {
    let leaving = srs_offsets(kind, from);
    let entering = srs_offsets(kind, to);
    (0..leaving.len()).map(|kick| difference(leaving[kick], entering[kick])).collect()
}

/// Returns how the centre moves in each kick of a half turn.
fn half_turn_kicks(kind: Kind, from: Orientation, to: Orientation) -> Vec<Offset> {
    let all_kicks = &HALF_TURN_KICKS[from as usize];
    let box_moves = match kind {
        Kind::O => &all_kicks[..1],
        Kind::I => &all_kicks[..2],
        _ => &all_kicks[..],
    };
    moves_of_centre(box_moves, kind, from, to)
}

/// Returns how the centre of an I moves in each kick of a quarter turn in SRS+.
fn even_i_kicks(from: Orientation, turn: Turn) -> Vec<Offset> {
    moves_of_centre(&EVEN_I_KICKS[from as usize][turn as usize], Kind::I, from, turn.applied_to(from))
}

fn moves_of_centre(box_moves: &[Offset], kind: Kind, from: Orientation, to: Orientation) -> Vec<Offset> {
    let [x, y] = turn_in_box(kind, from, to);
    box_moves.iter().map(|[dx, dy]| [x + dx, y + dy]).collect()
}

fn difference(first: Offset, second: Offset) -> Offset {
    [first[0] - second[0], first[1] - second[1]]
}

#[cfg(test)]
mod tests {
    use super::*;
    use Orientation::{East, North, South, West};

    fn srs_kicks(kind: Kind, from: Orientation, turn: Turn) -> Vec<Offset> {
        let rotation = RotationSystem::Srs.rotation(kind, from, turn);
        rotation.kicks.iter().map(|kick| kick.offset).collect()
    }

    #[test]
    fn quarter_turns_have_the_kicks_of_srs() {
        assert_eq!(srs_kicks(Kind::T, North, Turn::Clockwise), [[0, 0], [-1, 0], [-1, 1], [0, -2], [-1, -2]]);
        assert_eq!(srs_kicks(Kind::J, West, Turn::CounterClockwise), [[0, 0], [-1, 0], [-1, -1], [0, 2], [-1, 2]]);
        assert_eq!(srs_kicks(Kind::I, North, Turn::Clockwise), [[1, 0], [-1, 0], [2, 0], [-1, -1], [2, 2]]);
        assert_eq!(srs_kicks(Kind::I, East, Turn::Clockwise), [[0, -1], [-1, -1], [2, -1], [-1, 1], [2, -2]]);
        assert_eq!(srs_kicks(Kind::I, South, Turn::Clockwise), [[-1, 0], [1, 0], [-2, 0], [1, 1], [-2, -2]]);
        assert_eq!(srs_kicks(Kind::I, West, Turn::Clockwise), [[0, 1], [1, 1], [-2, 1], [1, -1], [-2, 2]]);
    }

    #[test]
    fn half_turns_have_the_kicks_of_tetrio() {
        assert_eq!(srs_kicks(Kind::I, East, Turn::Half), [[-1, -1], [0, -1]]);
        assert_eq!(srs_kicks(Kind::S, West, Turn::Half), [[0, 0], [-1, 0], [-1, 2], [-1, 1], [0, 2], [0, 1]]);
    }
}
