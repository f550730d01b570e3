//! The move generator: a flood fill over all positions of a piece at once, on bit planes.
//!
//! A position is a bit at the bottom left corner of the piece's bounding box.

use std::array::from_fn;

use super::falling::{CORNERS, Falling, Physics, front_corners};
use super::field::{Field, ROWS, WIDTH, WORDS};
use super::piece::{Kind, Orientation, Piece, Shape, Spin};
use super::plane::{FULL_ROW, Plane, ROW, ROWS_IN_WORD, in_every_row};

/// Resting places within six rows that share an orientation and a spin.
#[derive(Clone, Copy)]
pub struct Landings {
    kind: Kind,
    orientation: Orientation,
    pub spin: Spin,
    first_row: i8,
    bits: u64,
}

impl Landings {
    pub fn count(self) -> u64 {
        self.bits.count_ones().into()
    }

    pub fn pieces(self) -> impl Iterator<Item = Piece> {
        let Self { kind, orientation, first_row, mut bits, .. } = self;
        let shape = kind.shape(orientation);
        std::iter::from_fn(move || {
            let bit = (bits != 0).then(|| bits.trailing_zeros() as i8)?;
            bits &= bits - 1;
            Some(Piece { kind, orientation, x: bit % WIDTH - shape.left, y: first_row + bit / WIDTH - shape.bottom })
        })
    }
}

/// Reports every resting place of `start` once for each set of cells and spin, as if nothing
/// hurried the piece. Returns a bound on the shifts and turns near the ground that any of them needs.
pub fn find_landings(field: &Field, start: &Falling, physics: &Physics, report: impl FnMut(Landings)) -> u32 {
    // Three rows up, a piece can turn every way and reach every column without touching anything.
    // Only the two rows above the stack then matter, and most stacks fit in a word or two.
    let height = field.height();
    if start.piece.bottom() < height + 3 || start.resets.is_some() {
        return Flood::<WORDS>::from_piece(field, start, physics).run(field, report);
    }
    let kind = start.piece.kind;
    match (height as usize + 2).div_ceil(ROWS_IN_WORD) {
        1 => Flood::<1>::from_sky(field, kind, physics).run(field, report),
        2 => Flood::<2>::from_sky(field, kind, physics).run(field, report),
        3 => Flood::<3>::from_sky(field, kind, physics).run(field, report),
        _ => Flood::<WORDS>::from_piece(field, start, physics).run(field, report),
    }
}

/// One plane for each orientation.
type Planes<const N: usize> = [Plane<N>; 4];

struct Flood<'a, const N: usize> {
    kind: Kind,
    physics: &'a Physics,
    /// Where the piece fits.
    free: Planes<N>,
    reached: Planes<N>,
    /// The piece itself, if the flood starts from it, and the spin that it already has.
    start: Option<(Planes<N>, Spin)>,
}

/// The positions at which a shape is between the walls.
fn within_walls(shape: &Shape) -> u64 {
    in_every_row(FULL_ROW >> (shape.width - 1))
}

fn free_positions<const N: usize>(solid: Plane<N>, shape: &Shape) -> Plane<N> {
    shape.bits.iter().fold(Plane::repeat(within_walls(shape)), |free, &bit| free - solid.down(bit))
}

/// `free_positions` for each orientation, computed once for each distinct shape.
fn free_planes<const N: usize>(solid: Plane<N>, kind: Kind) -> Planes<N> {
    let free = |orientation| free_positions(solid, kind.shape(orientation));
    match kind.distinct_shapes() {
        1 => [free(Orientation::North); 4],
        2 => {
            let (flat, upright) = (free(Orientation::North), free(Orientation::East));
            [flat, upright, flat, upright]
        }
        _ => [free(Orientation::North), free(Orientation::East), free(Orientation::South), free(Orientation::West)],
    }
}

impl<'a, const N: usize> Flood<'a, N> {
    fn from_sky(field: &Field, kind: Kind, physics: &'a Physics) -> Self {
        let solid = field.plane::<N>();
        let (dropped, possible) = (free_planes(solid.shadow(), kind), physics.rules.turning.orientations(kind));
        let reached = from_fn(|o| if possible[o] { dropped[o] } else { Plane::EMPTY });
        Self { kind, physics, free: free_planes(solid, kind), reached, start: None }
    }

    fn from_piece(field: &Field, start: &Falling, physics: &'a Physics) -> Self {
        let piece = start.piece;
        let mut solid = field.plane::<N>();
        solid.0[ROWS as usize / ROWS_IN_WORD] |= FULL_ROW << (ROWS as u32 % ROWS_IN_WORD as u32 * ROW);
        let mut reached = [Plane::EMPTY; 4];
        let (word, row) = (piece.bottom() as usize / ROWS_IN_WORD, piece.bottom() % ROWS_IN_WORD as i8);
        reached[piece.orientation as usize].0[word] = 1 << (row * WIDTH + piece.left());
        // Kicks can jump the ceiling's one row, so what lies above it is struck out.
        let below_ceiling = Field::from_rows([FULL_ROW; ROWS as usize]).plane::<N>();
        let free = free_planes(solid, piece.kind).map(|free| free & below_ceiling);
        Self { kind: piece.kind, physics, free, reached, start: Some((reached, start.spin(field, physics))) }
    }

    fn run(mut self, field: &Field, mut report: impl FnMut(Landings)) -> u32 {
        let resting = self.free.map(|free| free - free.up(ROW));
        let corners = (self.physics.spins && self.kind == Kind::T)
            .then(|| Corners::new(field.plane()))
            .filter(|corners| (0..4).any(|o| !(corners.three[o] & resting[o]).is_empty()));
        // A spin depends on the last move, so where one is possible every way in must be found.
        let may_stop_early = corners.is_none();
        let mut turned = Turned { from: [Plane::EMPTY; 4], into: [Plane::EMPTY; 4], upgraded: [Plane::EMPTY; 4] };
        let mut moves = 0;
        while !(may_stop_early && self.has_reached(&resting)) {
            moves += self.slide();
            if may_stop_early && self.has_reached(&resting) {
                break;
            }
            moves += 1;
            if !self.turn(&mut turned, may_stop_early) {
                break;
            }
        }

        let distinct = self.kind.distinct_shapes();
        let mut reported = [Plane::EMPTY; 4];
        for (o, orientation) in Orientation::ALL.into_iter().enumerate() {
            let landed = self.reached[o] - self.free[o].up(ROW) - reported[o & (distinct - 1)];
            reported[o & (distinct - 1)] |= landed;
            let mut emit = |spin, plane: Plane<N>| {
                for (word, bits) in plane.0.into_iter().enumerate().filter(|&(_, bits)| bits != 0) {
                    report(Landings {
                        kind: self.kind,
                        orientation,
                        spin,
                        first_row: (word * ROWS_IN_WORD) as i8,
                        bits,
                    });
                }
            };
            match &corners {
                None => emit(Spin::None, landed),
                Some(corners) => {
                    self.by_spin(o, corners, &turned).into_iter().for_each(|(spin, plane)| emit(spin, plane & landed))
                }
            }
        }
        moves
    }

    /// Whether every resting place is covered, in any orientation that has its shape.
    fn has_reached(&self, resting: &Planes<N>) -> bool {
        let [north, east, south, west] = self.reached;
        let missing = match self.kind.distinct_shapes() {
            1 => resting[0] - (north | east | south | west),
            2 => (resting[0] - (north | south)) | (resting[1] - (east | west)),
            _ => (resting[0] - north) | (resting[1] - east) | (resting[2] - south) | (resting[3] - west),
        };
        missing.is_empty()
    }

    /// Shifts and falls until nothing new is reached. Returns the most shifts that took.
    fn slide(&mut self) -> u32 {
        let mut most = 0;
        for (reached, &free) in self.reached.iter_mut().zip(&self.free) {
            let mut shifts = 0;
            loop {
                let fallen = (reached.down(ROW) & free) - *reached;
                let shifted = ((reached.left() | reached.right()) & free) - *reached;
                if !fallen.is_empty() {
                    *reached |= fallen;
                } else if !shifted.is_empty() {
                    *reached |= shifted;
                    shifts += 1;
                } else {
                    break;
                }
            }
            most = most.max(shifts);
        }
        most
    }

    /// Turns once from every position not yet turned from. Returns whether that reached new ones.
    fn turn(&mut self, turned: &mut Turned<N>, only_new_positions: bool) -> bool {
        for (o, orientation) in Orientation::ALL.into_iter().enumerate() {
            let fresh = self.reached[o] - turned.from[o];
            turned.from[o] = self.reached[o];
            if fresh.is_empty() {
                continue;
            }
            for turn in self.physics.turns() {
                let tests = self.physics.rules.turning.tests(self.kind, orientation, turn);
                let (to, sky) = (tests.to as usize, within_walls(self.kind.shape(tests.to)));
                if only_new_positions && (self.free[to] - self.reached[to]).is_empty() {
                    continue;
                }
                let mut unturned = fresh;
                for kick in tests.kicks() {
                    let bits = kick.bits.unsigned_abs();
                    let target_free =
                        if kick.bits < 0 { self.free[to].up(bits) } else { self.free[to].down_from(sky, bits) };
                    let fitting = unturned & target_free & Plane::repeat(kick.columns);
                    let arrivals = if kick.upgrades_spin { &mut turned.upgraded } else { &mut turned.into };
                    arrivals[to] |= if kick.bits < 0 { fitting.down(bits) } else { fitting.up(bits) };
                    unturned = unturned - fitting;
                    if unturned.is_empty() {
                        break;
                    }
                }
            }
        }
        self.reached = from_fn(|o| self.reached[o] | turned.into[o] | turned.upgraded[o]);
        self.reached != turned.from
    }

    /// The positions that a T can lock in with each spin.
    fn by_spin(&self, o: usize, corners: &Corners<N>, turned: &Turned<N>) -> [(Spin, Plane<N>); 3] {
        let (reached, three, front) = (self.reached[o], corners.three[o], corners.front[o]);
        let slid_into = reached.left() | reached.right() | reached.down(ROW);
        let mut planes = [
            (Spin::None, (reached - three) | slid_into),
            (Spin::Mini, three & (turned.into[o] - front)),
            (Spin::Full, three & ((turned.into[o] & front) | turned.upgraded[o])),
        ];
        if let Some((start, spin)) = self.start {
            planes[spin as usize].1 |= start[o];
        }
        planes
    }
}

struct Turned<const N: usize> {
    from: Planes<N>,
    into: Planes<N>,
    /// Reached by the kick that makes any T-spin a full one.
    upgraded: Planes<N>,
}

/// For each position of a T: whether three of its corners are filled, and both that it faces.
struct Corners<const N: usize> {
    three: Planes<N>,
    front: Planes<N>,
}

impl<const N: usize> Corners<N> {
    fn new(solid: Plane<N>) -> Self {
        let all = Plane::<N>::repeat(in_every_row(FULL_ROW));
        let empty = all - solid;
        let (above, below) = (empty.down_from(all.0[0], ROW), empty.up(ROW));
        let filled = CORNERS.map(|[dx, dy]| {
            let row = if dy > 0 { above } else { below };
            all - if dx > 0 { row.left() } else { row.right() }
        });
        let [a, b, c, d] = filled;
        let three = (a & b & (c | d)) | (c & d & (a | b));
        let at_box_corner = |plane: Plane<N>, orientation| {
            let shape = Kind::T.shape(orientation);
            plane.down(-(shape.bottom * WIDTH + shape.left) as u32)
        };
        Self {
            three: Orientation::ALL.map(|orientation| at_box_corner(three, orientation)),
            front: Orientation::ALL.map(|orientation| {
                let [left, right] = front_corners(orientation);
                at_box_corner(filled[left] & filled[right], orientation)
            }),
        }
    }
}
