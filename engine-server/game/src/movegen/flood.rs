//! A flood fill that finds every position that a piece can reach, if nothing hurries it.
//!
//! The flood keeps the set of positions reached so far. In each step it moves that whole set, keeps the
//! positions at which the piece fits, and adds them to the set. It is done when a step adds nothing.
//! Here it finds its way under an overhang, for a piece of one cell:
//!
//! ```text
//! ooooo     ooooo     ooooo
//! oo##o  -> oo##o  -> oo##o
//! oo..#     ooo.#     oooo#
//! ```

use std::sync::LazyLock;

use fearless_simd::Simd;
use minoline_protocol::types::{Kind, Orientation};

use super::falling::Physics;
use super::positions::{Lanes, Motion, Positions};
use crate::board::{
    Bitboard, FULL_ROW, Field, Piece, ROWS, ROWS_PER_WORD, Shape, distinct_shapes, in_every_row, set_bits,
};
use crate::rules::{RotationSystem, Turn};

/// How far a flood must go.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// It may stop as soon as it has reached every resting place in some way.
    EveryRestingPlace,
    /// It must find every way into each position, because a spin depends on the last move.
    EveryWayIn,
}

/// A flood over the lowest `N` words of a field.
///
/// It knows four orientations under any rules. One that the rules lack turns as its stand-in does, whose shape it has.
pub struct Flood<S: Simd, const N: usize> {
    pub kind: Kind,
    /// In an empty field, the piece fits at these positions.
    within_walls: Positions<S, N>,
    /// The piece fits at these positions.
    free: Positions<S, N>,
    pub reached: Positions<S, N>,
    /// The turns from these positions have been tried.
    turned_from: Positions<S, N>,
    /// An ordinary kick leads to these positions.
    pub turned_into: Positions<S, N>,
    /// The kick that makes any T-spin a full one leads to these positions.
    pub upgraded_into: Positions<S, N>,
}

impl<S: Simd, const N: usize> Flood<S, N> {
    /// Starts from every position that a straight drop from above the stack passes through.
    #[inline(always)]
    pub fn from_above(simd: S, field: &Field, kind: Kind) -> Self {
        let filled = field.bitboard();
        let mut flood = Self::new(simd, kind, filled, field.full_row());
        flood.reached = free_positions(filled.filled_downwards(), flood.within_walls, Shapes::of(kind));
        flood
    }

    /// Starts from the one position of `piece`. `N` must cover every row that the piece can get to.
    #[inline(always)]
    pub fn from_piece(simd: S, field: &Field, piece: Piece) -> Self {
        // All above the field's last row counts as filled, so that no kick takes the piece out of it.
        let mut filled = field.bitboard();
        if N * ROWS_PER_WORD > ROWS as usize {
            filled = Bitboard::FULL - (Field::from_rows([FULL_ROW; ROWS as usize]).bitboard() - filled);
        }
        Self { reached: Positions::of(simd, piece), ..Self::new(simd, piece.kind, filled, field.full_row()) }
    }

    /// The bits of `full_row` are the columns of the field.
    #[inline(always)]
    fn new(simd: S, kind: Kind, filled: Bitboard<N>, full_row: u64) -> Self {
        let between_walls = Positions::repeat(simd, [in_every_row(full_row); 4]);
        let within_walls = between_walls.moved_back(&Shapes::of(kind).across);
        let free = free_positions(filled, within_walls, Shapes::of(kind));
        let none = Positions::empty(simd);
        Self { kind, within_walls, free, reached: none, turned_from: none, turned_into: none, upgraded_into: none }
    }

    /// Returns the positions at which the piece fits and cannot fall, whether it can get there or not.
    #[inline(always)]
    pub fn resting(&self) -> Positions<S, N> {
        self.free - self.free.moved(&Motion::UP)
    }

    /// Returns the positions at which the piece fits and can move in no direction. Only a turn leads into one.
    #[inline(always)]
    pub fn stuck(&self) -> Positions<S, N> {
        self.resting() - self.free.moved(&Motion::DOWN) - beside(self.free)
    }

    /// Returns the positions that the piece has reached and cannot fall from.
    #[inline(always)]
    pub fn landed(&self) -> Positions<S, N> {
        self.reached - self.free.moved(&Motion::UP)
    }

    /// Runs the flood. Returns a bound on the shifts and turns that lead from its start to any position.
    #[inline(always)]
    pub fn spread(&mut self, physics: &Physics, extent: Extent) -> u32 {
        let mut moves = 0;
        while !self.may_stop(extent) {
            moves += self.slide();
            if self.may_stop(extent) {
                break;
            }

            moves += 1;
            self.turn(physics);
            if self.has_turned_from_all() {
                break;
            }
        }
        moves
    }

    /// Runs the flood by one shift or turn at a time. That is slower, and returns just as many as some position needs.
    #[inline(always)]
    pub fn spread_move_by_move(&mut self, physics: &Physics, extent: Extent) -> u32 {
        let mut moves = 0;
        loop {
            self.reached = self.reached.fallen(self.free);
            if self.may_stop(extent) || self.has_turned_from_all() {
                return moves;
            }

            moves += 1;
            let shifted = beside(self.reached) & self.free;
            self.turn(physics);
            self.reached = self.reached | shifted;
        }
    }

    #[inline(always)]
    fn has_turned_from_all(&self) -> bool {
        (self.reached - self.turned_from).is_empty()
    }

    #[inline(always)]
    fn may_stop(&self, extent: Extent) -> bool {
        // A resting place counts as reached in any of the orientations that have its shape.
        let mut covered = self.reached;
        if distinct_shapes(self.kind) <= 2 {
            covered = covered | covered.turned(2);
        }
        if distinct_shapes(self.kind) == 1 {
            covered = covered | covered.turned(1);
        }
        extent == Extent::EveryRestingPlace && (self.resting() - covered).is_empty()
    }

    /// Shifts and falls until nothing new is reached. Returns the most shifts that this took.
    #[inline(always)]
    fn slide(&mut self) -> u32 {
        let mut shifts = 0;
        loop {
            // Falling goes first, because it uses no move reset.
            self.reached = self.reached.fallen(self.free);
            let shifted = (beside(self.reached) & self.free) - self.reached;
            if shifted.is_empty() {
                return shifts;
            }
            self.reached = self.reached | shifted;
            shifts += 1;
        }
    }

    /// Tries every turn from the positions that are new since the last call.
    #[inline(always)]
    fn turn(&mut self, physics: &Physics) {
        let untried = self.reached - self.turned_from;
        self.turned_from = self.reached;
        for turn in Turn::ALL {
            if physics.has_turn(turn) {
                self.try_kicks(untried, turn, &KICKS[physics.rotation as usize][self.kind as usize][turn as usize]);
            }
        }
        self.reached = self.reached | self.turned_into | self.upgraded_into;
    }

    /// Makes one turn from all of `starts`. Each position takes the first kick that fits there.
    #[inline(always)]
    fn try_kicks(&mut self, starts: Positions<S, N>, turn: Turn, kicks: &[Kicks]) {
        // Until the end, all is kept under the orientation that the piece leaves.
        let quarters_back = 4 - turn.clockwise_quarters();
        let free = self.free.turned(quarters_back);
        // A kick out of the top of the bitboard ends in open air, so it fits and no later kick is tried.
        let open_air = self.within_walls.turned(quarters_back);

        let mut not_yet_turned = starts;
        let [mut ordinary, mut upgraded] = [Positions::empty(starts.simd()); 2];
        for kick in kicks {
            let turning = not_yet_turned & free.moved_back_under(open_air, &kick.motion);
            not_yet_turned = not_yet_turned - turning;
            let arrivals = turning.moved(&kick.motion);
            if kick.upgrades_spin {
                upgraded = upgraded | arrivals;
            } else {
                ordinary = ordinary | arrivals;
            }
        }
        self.turned_into = self.turned_into | ordinary.turned(turn.clockwise_quarters());
        self.upgraded_into = self.upgraded_into | upgraded.turned(turn.clockwise_quarters());
    }
}

/// Returns the positions that lie one column to the left or right of these.
#[inline(always)]
pub fn beside<S: Simd, const N: usize>(positions: Positions<S, N>) -> Positions<S, N> {
    positions.moved(&Motion::LEFT) | positions.moved(&Motion::RIGHT)
}

/// Returns the positions at which a piece covers none of the `filled` cells.
///
/// A filled cell rules out one position for each cell of the shape. Shifting all the filled cells back by
/// the place of one cell in the shape gives all the positions that this cell rules out.
///
/// ```text
/// shape     filled     ruled out
///           ......     ......
/// .#.       ...#..     .xxx..
/// ###       ......     ..x...
/// ```
#[inline(always)]
fn free_positions<S: Simd, const N: usize>(
    filled: Bitboard<N>,
    within_walls: Positions<S, N>,
    shapes: &Shapes,
) -> Positions<S, N> {
    let filled = Positions::at(within_walls.simd(), filled);
    let mut free = within_walls;
    for bits in shapes.cells {
        free = free - filled.shifted_down(bits);
    }
    free
}

/// The shape of one kind of piece in each orientation.
struct Shapes {
    /// This leads from the left column of the bounding box to the right one.
    across: Motion,
    /// The number of each cell's bit, when the box lies in the bottom left corner of a bitboard.
    cells: [Lanes; 4],
}

impl Shapes {
    #[inline(always)]
    fn of(kind: Kind) -> &'static Self {
        static SHAPES: LazyLock<[Shapes; 7]> = LazyLock::new(|| Kind::ALL.map(Shapes::work_out));
        &SHAPES[kind as usize]
    }

    fn work_out(kind: Kind) -> Self {
        let shapes = Orientation::ALL.map(|orientation| Shape::of(kind, orientation));
        let to_cell = |cell| shapes.map(|shape| set_bits(shape.mask).nth(cell).map_or(0, u64::from));
        Self { across: Motion::by(shapes.map(|shape| [shape.width - 1, 0])), cells: [0, 1, 2, 3].map(to_cell) }
    }
}

/// The first kick of a turn from each orientation, or the second, and so on.
struct Kicks {
    /// The corner of the piece's bounding box moves by this.
    motion: Motion,
    upgrades_spin: bool,
}

/// The indices are the rotation system, the kind and the turn.
type KickTable = [[[Vec<Kicks>; 3]; 7]; 4];

static KICKS: LazyLock<KickTable> = LazyLock::new(|| {
    RotationSystem::ALL.map(|system| Kind::ALL.map(|kind| Turn::ALL.map(|turn| Kicks::of_turn(system, kind, turn))))
});

impl Kicks {
    fn of_turn(system: RotationSystem, kind: Kind, turn: Turn) -> Vec<Self> {
        let corner_offset = |orientation, index: usize| {
            let from = system.stand_in(kind, orientation);
            let rotation = system.rotation(kind, from, turn);
            let (old, new) = (Shape::of(kind, from), Shape::of(kind, rotation.to));
            let [dx, dy] = rotation.kicks[index].offset;
            [dx + new.left - old.left, dy + new.bottom - old.bottom]
        };

        // A turn has as many kicks from one orientation as from another.
        let mut all = Vec::new();
        for (index, kick) in system.rotation(kind, Orientation::North, turn).kicks.iter().enumerate() {
            let motion = Motion::by(Orientation::ALL.map(|orientation| corner_offset(orientation, index)));
            all.push(Self { motion, upgrades_spin: kick.upgrades_spin });
        }
        all
    }
}
