//! Which locks are spins: the corner rule for T, for one piece and for every position at once, and the rule for
//! any piece that is stuck.
//!
//! The corners are the four cells diagonal to a T's centre, and walls and floor count as filled. A T that
//! has just turned has made a spin if three corners are filled. The spin is a full one if both of the
//! corners that the T faces are among them, and a mini if not.
//!
//! ```text
//! 0 # 1
//! # C #     A T that faces north faces corners 0 and 1.
//! 3 . 2
//! ```

use fearless_simd::Simd;
use minoline_protocol::commands::Spins;
use minoline_protocol::types::{Kind, Orientation, Spin};

use super::positions::{Motion, Positions};
use crate::board::{Field, Piece, in_every_row};

/// What a piece that has just turned into its place makes there.
#[derive(Clone, Copy, PartialEq)]
pub struct SpinRule {
    /// A T with three filled corners makes at most this.
    pub by_corners: Spin,
    /// A T without them makes this if it is stuck.
    stuck_t: Spin,
    /// Any other piece makes this if it is stuck.
    stuck_other: Spin,
}

impl SpinRule {
    pub const NONE: Self = Self { by_corners: Spin::None, stuck_t: Spin::None, stuck_other: Spin::None };

    #[inline]
    pub fn of(spins: Spins) -> Self {
        use Spin::{Full, Mini, None};
        let (by_corners, stuck_t, stuck_other) = match spins {
            Spins::TSpins => (Full, None, None),
            Spins::TSpinsPlus => (Full, Mini, None),
            Spins::AllMini => (Full, None, Mini),
            Spins::AllMiniPlus => (Full, Mini, Mini),
            Spins::All => (Full, None, Full),
            Spins::AllPlus => (Full, Mini, Full),
            Spins::MiniOnly => (Mini, Mini, Mini),
            _ => (None, None, None),
        };
        Self { by_corners, stuck_t, stuck_other }
    }

    #[inline]
    pub fn has_corners(self, kind: Kind) -> bool {
        kind == Kind::T && self.by_corners != Spin::None
    }

    /// Returns what a piece makes by being stuck alone.
    #[inline]
    pub fn when_stuck(self, kind: Kind) -> Spin {
        if kind == Kind::T { self.stuck_t } else { self.stuck_other }
    }

    /// Returns the spin of a piece that has just turned into its place, by the fifth kick if `is_upgraded`.
    pub fn judge(self, field: &Field, piece: Piece, is_upgraded: bool) -> Spin {
        if self.has_corners(piece.kind) {
            match by_corners(field, piece) {
                Spin::None => {}
                Spin::Mini if !is_upgraded => return Spin::Mini,
                Spin::Mini | Spin::Full => return self.by_corners,
            }
        }
        let spin = self.when_stuck(piece.kind);
        if spin != Spin::None && is_stuck(field, piece) { spin } else { Spin::None }
    }
}

/// Whether a piece can move neither left, right, up nor down.
pub fn is_stuck(field: &Field, piece: Piece) -> bool {
    [[0, 1], [-1, 0], [1, 0], [0, -1]].into_iter().all(|[dx, dy]| !field.fits(piece.moved(dx, dy)))
}

/// These are the offsets of corners 0 to 3 from the centre.
const CORNERS: [[i8; 2]; 4] = [[-1, 1], [1, 1], [1, -1], [-1, -1]];

/// Orientations and corners are both numbered clockwise, so each turn faces the next pair.
fn front_corners(orientation: Orientation) -> [usize; 2] {
    let first = orientation as usize;
    [first, (first + 1) % CORNERS.len()]
}

/// Returns the spin of a T that has just turned into its place.
fn by_corners(field: &Field, piece: Piece) -> Spin {
    let filled = CORNERS.map(|[dx, dy]| field.is_filled(piece.x + dx, piece.y + dy));
    let filled_count = filled.iter().filter(|&&is_filled| is_filled).count();
    let [first, second] = front_corners(piece.orientation);

    if filled_count < 3 {
        Spin::None
    } else if filled[first] && filled[second] {
        Spin::Full
    } else {
        Spin::Mini
    }
}

/// The positions of a T that meet each half of the corner rule.
pub struct Corners<S: Simd, const N: usize> {
    pub three_filled: Positions<S, N>,
    pub front_filled: Positions<S, N>,
}

impl<S: Simd, const N: usize> Corners<S, N> {
    #[inline(always)]
    pub fn new(simd: S, field: &Field) -> Self {
        /// Each orientation looks at the first of the corners that it faces.
        const TO_CORNER: Motion = Motion::by(CORNERS);
        const FROM_BOX_TO_CENTRE: Motion = Motion::by([[1, 0], [0, 1], [1, 1], [1, 1]]);

        // It is the empty cells that are moved, because nothing comes in from the walls and the floor,
        // which makes those count as filled. Above the bitboard all is empty.
        let between_walls = Positions::repeat(simd, [in_every_row(field.full_row()); 4]);
        let empty = between_walls - Positions::at(simd, field.bitboard());
        let first = Positions::full(simd) - empty.moved_back_under(between_walls, &TO_CORNER);
        let (second, third, fourth) = (first.turned(3), first.turned(2), first.turned(1));
        let front_filled = first & second;
        let three_filled = (front_filled & (third | fourth)) | (third & fourth & (first | second));

        // So far a bit stands for the T's centre, but a position is the corner of its bounding box.
        Self {
            three_filled: three_filled.moved_back(&FROM_BOX_TO_CENTRE),
            front_filled: front_filled.moved_back(&FROM_BOX_TO_CENTRE),
        }
    }
}
