//! The fast move generator: it runs a flood of the right size, and reports where the piece can land.

use fearless_simd::{Level, Simd, dispatch};
use minoline_protocol::types::{Kind, Orientation, Spin};

use super::falling::{Falling, Physics};
use super::flood::{Extent, Flood, beside};
use super::positions::{Lanes, Motion, Positions};
use super::spins::{Corners, SpinRule};
use crate::board::{FIELD_WORDS, Field, Piece, ROWS_PER_WORD, Shape, WIDTH, distinct_shapes, set_bits};
use crate::rules::RotationSystem;

/// This far above the stack, a piece can turn every way and reach every column without touching anything.
const ROWS_TO_MOVE_FREELY: i8 = 3;

/// A kick moves a piece by at most two rows, so no higher position can turn into the stack.
const ROWS_THAT_MATTER_ABOVE_STACK: usize = 2;

/// A turn with its kick lifts the bottom of a piece by at most this much.
const ROWS_OF_A_KICKED_TURN: i8 = 4;

/// These words hold all but the highest stacks, with the rows in which a piece appears.
const LOW_WORDS: usize = 5;

/// The resting places of a piece that share a spin.
#[derive(Clone, Copy)]
pub struct Landings<'a> {
    kind: Kind,
    rotation: RotationSystem,
    pub spin: Spin,
    words: &'a [Lanes],
}

impl Landings<'_> {
    pub fn count(self) -> u64 {
        self.words.as_flattened().iter().map(|positions| u64::from(positions.count_ones())).sum()
    }

    pub fn for_each(self, mut take: impl FnMut(Piece)) {
        for lane in Orientation::ALL {
            let (kind, orientation) = (self.kind, self.rotation.stand_in(self.kind, lane));
            let shape = Shape::of(kind, orientation);
            for (index, word) in self.words.iter().enumerate() {
                for bit in set_bits(word[lane as usize]) {
                    let left = (bit % WIDTH as u32) as i8;
                    let bottom = (index * ROWS_PER_WORD) as i8 + (bit / WIDTH as u32) as i8;
                    take(Piece { kind, orientation, x: left - shape.left, y: bottom - shape.bottom });
                }
            }
        }
    }
}

/// Reports every resting place of `start`, once for each set of cells and spin, as if nothing hurried
/// the piece. Returns a bound on the shifts and turns near the ground that any of them needs.
pub fn find_landings(field: &Field, start: &Falling, physics: &Physics, report: &mut dyn FnMut(Landings)) -> u32 {
    let height = field.height();

    // A piece that moves freely can be dropped anywhere, so the flood need only cover the stack. Most
    // stacks fit in a word or two, which makes that flood several times as fast as one over the whole field.
    let moves_freely = start.piece.bottom() >= height + ROWS_TO_MOVE_FREELY && start.resets.is_none();
    let words = (height as usize + ROWS_THAT_MATTER_ABOVE_STACK).div_ceil(ROWS_PER_WORD);
    let level = Level::new();
    match words {
        1 if moves_freely => dispatch!(level, simd => run::<_, 1>(simd, field, start, physics, report)),
        2 if moves_freely => dispatch!(level, simd => run::<_, 2>(simd, field, start, physics, report)),
        3 if moves_freely => dispatch!(level, simd => run::<_, 3>(simd, field, start, physics, report)),
        _ if stays_low(field, start) => {
            dispatch!(level, simd => run::<_, LOW_WORDS>(simd, field, start, physics, report))
        }
        _ => dispatch!(level, simd => run::<_, FIELD_WORDS>(simd, field, start, physics, report)),
    }
}

/// Returns a closer bound than `find_landings` does, on all the shifts and turns that any resting place needs.
pub fn most_moves_needed(field: &Field, start: &Falling, physics: &Physics) -> u32 {
    let extent =
        if physics.spins.has_corners(start.piece.kind) { Extent::EveryWayIn } else { Extent::EveryRestingPlace };
    dispatch!(Level::new(), simd => if stays_low(field, start) {
        Flood::<_, LOW_WORDS>::from_piece(simd, field, start.piece).spread_move_by_move(physics, extent)
    } else {
        Flood::<_, FIELD_WORDS>::from_piece(simd, field, start.piece).spread_move_by_move(physics, extent)
    })
}

fn stays_low(field: &Field, start: &Falling) -> bool {
    let highest_start = field.height().max(start.piece.top());
    highest_start + ROWS_OF_A_KICKED_TURN < (LOW_WORDS * ROWS_PER_WORD) as i8
}

/// A flood of fewer than `LOW_WORDS` does not cover the piece, and so starts from above the stack.
#[inline(always)]
fn run<S: Simd, const N: usize>(
    simd: S,
    field: &Field,
    start: &Falling,
    physics: &Physics,
    report: &mut dyn FnMut(Landings),
) -> u32 {
    let kind = start.piece.kind;
    let covers_piece = N >= LOW_WORDS;
    let mut flood: Flood<S, N> =
        if covers_piece { Flood::from_piece(simd, field, start.piece) } else { Flood::from_above(simd, field, kind) };

    let mut corners = None;
    if physics.spins.has_corners(kind) {
        let found = Corners::new(simd, field);
        let has_place_for_spin = !(flood.resting() & found.three_filled).is_empty();
        corners = has_place_for_spin.then_some(found);
    }
    let moves = flood.spread(physics, if corners.is_some() { Extent::EveryWayIn } else { Extent::EveryRestingPlace });

    let by_spin = match &corners {
        Some(corners) => {
            let start = covers_piece.then(|| (start.piece, start.spin(field, physics)));
            landed_by_corners(&flood, corners, physics.spins, start)
        }
        None => landed_by_cells(&flood, physics.spins.when_stuck(kind)),
    };
    for (spin, landed) in by_spin {
        if !landed.is_empty() {
            report(Landings { kind, rotation: physics.rotation, spin, words: &landed.words() });
        }
    }
    moves
}

/// Returns each set of cells once, in the first orientation in which the flood reached it. A piece that is stuck
/// there makes the spin `when_stuck`.
#[inline(always)]
fn landed_by_cells<S: Simd, const N: usize>(flood: &Flood<S, N>, when_stuck: Spin) -> [(Spin, Positions<S, N>); 3] {
    let mut landed = flood.landed();
    let shapes = distinct_shapes(flood.kind);
    if shapes <= 2 {
        landed = landed - in_later_orientation(landed, 2);
    }
    if shapes == 1 {
        landed = landed - in_later_orientation(landed, 1) - in_later_orientation(landed, 3);
    }

    let none = Positions::empty(landed.simd());
    let stuck = if when_stuck == Spin::None { none } else { landed & flood.stuck() };
    [(Spin::None, landed - stuck), (when_stuck, stuck), (Spin::Full, none)]
}

/// Gives the positions of each orientation to the one that comes so many later, if there is one.
#[inline(always)]
fn in_later_orientation<S: Simd, const N: usize>(positions: Positions<S, N>, quarters: usize) -> Positions<S, N> {
    let mut late_enough = [0; 4];
    late_enough[quarters..].fill(u64::MAX);
    positions.turned(quarters) & Positions::repeat(positions.simd(), late_enough)
}

/// Returns the landings of a T. One position may come up to three times, once for each spin that it can have.
/// `start` is the piece that the flood starts from, with the spin that it already has.
#[inline(always)]
fn landed_by_corners<S: Simd, const N: usize>(
    flood: &Flood<S, N>,
    corners: &Corners<S, N>,
    rule: SpinRule,
    start: Option<(Piece, Spin)>,
) -> [(Spin, Positions<S, N>); 3] {
    let Flood { reached, turned_into, upgraded_into, .. } = *flood;
    let Corners { three_filled, front_filled } = *corners;
    let none = Positions::empty(reached.simd());
    let slid_into = beside(reached) | reached.moved(&Motion::DOWN);
    let stuck = if rule.when_stuck(Kind::T) == Spin::None { none } else { flood.stuck() };

    let plain = (reached - three_filled - stuck) | slid_into;
    let mut mini = (three_filled & (turned_into - front_filled)) | (stuck - three_filled);
    let mut full = three_filled & ((turned_into & front_filled) | upgraded_into);
    if rule.by_corners == Spin::Mini {
        (mini, full) = (mini | full, none);
    }

    let mut by_spin = [(Spin::None, plain), (Spin::Mini, mini), (Spin::Full, full)];
    for (spin, positions) in &mut by_spin {
        // The piece can also lock without another move.
        if let Some((piece, spin_at_start)) = start
            && spin_at_start == *spin
        {
            *positions = *positions | Positions::of(reached.simd(), piece);
        }
        *positions = *positions & flood.landed();
    }
    by_spin
}
