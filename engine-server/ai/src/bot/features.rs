//! Describes a position by small patterns and counts. What each is worth is up to the weights.
//!
//! Any change here makes the weights meaningless, so it needs new ones and a new version of their format.

use minoline_game::{FULL_ROW, Piece, ROWS, WIDTH, set_bits};
use minoline_protocol::types::Kind;

use super::position::BotPosition;
use super::stack::Stack;
use super::terms::{BotTerms, Objective};
use super::upcoming::{Upcoming, Wait};

/// The three steps between four neighbouring columns.
const SURFACE: Group<3> = Group::first([8, 8, 8]);
/// A column's distance from the nearer wall, and the room above it.
const COLUMN: Group<2> = SURFACE.next([5, 22]);

// A notch is the first free cell of a column, if it lies between two filled ones. Spins and quads go there.
/// The four cells that rise above a notch on its left, and those on its right.
const NOTCH_SIDES: Group<2> = COLUMN.next([16, 16]);
/// The first two of those on each side, and the cells that the notch's row and the next still lack.
const NOTCH_ROWS: Group<4> = NOTCH_SIDES.next([4, 4, 5, 7]);
/// A notch's distance from the wall, its depth, and the rows in it that lack nothing else.
const WELL: Group<3> = NOTCH_ROWS.next([5, 7, 7]);

// A hole is a run of empty cells in a column, with a filled one above it.
/// The three cells beside the top of a hole on each side, its length, and which sides are open to the sky.
const HOLE_SIDES: Group<4> = WELL.next([8, 8, 4, 4]);
/// The filled cells above a hole, the holes above it, and the cells that its top row lacks.
const HOLE_COVER: Group<3> = HOLE_SIDES.next([10, 3, 4]);

/// The cells that a row lacks, the gaps that they form, and how many of them are covered.
const ROW: Group<3> = HOLE_COVER.next([10, 4, 3]);
/// The place of a row among those with holes, from the top, and how many more cells must be filled to clear it.
const CELLS_TO_DIG: Group<2> = ROW.next([6, 24]);
/// The same place, how many more rows must be cleared first, and how many rows cover its holes.
const ROWS_TO_DIG: Group<3> = CELLS_TO_DIG.next([6, 6, 6]);

/// The height of a low stack and half of its cells, which decide whether a perfect clear is near.
const LOW_STACK: Group<2> = ROWS_TO_DIG.next([7, 30]);
/// The room that is left in the middle once all pending garbage has entered, and whether a combo is under way.
const ROOM: Group<2> = LOW_STACK.next([22 + ROOM_LACKING, 2]);
/// How soon an attack is expected, and its lines.
const ATTACK_AHEAD: Group<2> = ROOM.next([4, 10]);
/// How soon it is expected, and the room that it leaves.
const ROOM_AHEAD: Group<2> = ATTACK_AHEAD.next([4, 22 + ROOM_LACKING]);
const PENDING: Group<1> = ROOM_AHEAD.next([16]);
const RISEN: Group<1> = PENDING.next([16]);
/// The lines that are left to clear. In a match it is the length of a chain that pays.
const PROGRESS: Group<1> = RISEN.next([11]);
/// The clears in a row, and whether the last was a difficult one.
const STREAK: Group<2> = PROGRESS.next([10, 2]);

/// The piece in hold, or none.
const HOLD: Group<1> = STREAK.next([8]);
/// The place of one of the next pieces, and its kind.
const NEXT: Group<2> = HOLD.next([2, 7]);
/// A kind that may come next, if the next is unknown, and how many kinds may.
const MAYBE_NEXT: Group<2> = NEXT.next([7, 4]);
/// Whether it is the T or the I, whether the wait for it is known, and its length.
const WAIT: Group<3> = MAYBE_NEXT.next([2, 2, 12]);
/// Whether moves are costly, pending garbage is seen, there is a hold, and there is a bag.
const TERMS: Group<4> = WAIT.next([2, 2, 2, 2]);
/// The width of the field, and whether there are bonuses.
const FIELD: Group<2> = TERMS.next([11, 2]);
/// By how many quarters attacks have grown.
const MULTIPLIER: Group<1> = FIELD.next([8]);

/// A digger's rows of garbage that are in sight, and how many more are left to dig out.
const GARBAGE_IN_SIGHT: Group<2> = MULTIPLIER.next([11, 6]);

// Only a digger at the top level has the rest. They are of the top rows of garbage, each by its place from the top, and
// of the stack as it stands on the garbage.
/// A row's place, the first four cells of the stack above its hole, and the height on each side of those.
const ABOVE_HOLE: Group<4> = GARBAGE_IN_SIGHT.next([4, 16, 6, 6]);
/// A row's place, the column of its hole, and that of the next row's.
const HOLE_AFTER_HOLE: Group<3> = ABOVE_HOLE.next([3, 10, 10]);
/// One of the first rows of the stack, and its empty cells.
const ROW_ON_GARBAGE: Group<2> = HOLE_AFTER_HOLE.next([3, 1 << WIDTH]);
/// A row's place, how far right of its hole a column is, and that column's height.
const COLUMN_NEAR_HOLE: Group<3> = ROW_ON_GARBAGE.next([3, 19, 6]);

pub const FEATURE_COUNT: usize = COLUMN_NEAR_HOLE.end();

/// Room is counted from this many rows too few, since an attack may yet cancel what would not fit.
const ROOM_LACKING: usize = 8;

/// Features of one sort. Each is told from the others by `N` small numbers.
struct Group<const N: usize> {
    first: usize,
    /// Each number has this many values. A greater one counts as the last of them.
    sizes: [usize; N],
}

impl<const N: usize> Group<N> {
    const fn first(sizes: [usize; N]) -> Self {
        Self { first: 0, sizes }
    }

    /// Returns a group whose features are numbered after this one's.
    const fn next<const M: usize>(&self, sizes: [usize; M]) -> Group<M> {
        Group { first: self.end(), sizes }
    }

    const fn end(&self) -> usize {
        let mut count = 1;
        let mut axis = 0;
        while axis < N {
            count *= self.sizes[axis];
            axis += 1;
        }
        self.first + count
    }
}

/// Whatever takes in the features of a position, each by the number of its row of weights.
pub trait Inputs {
    fn add_feature(&mut self, feature: usize);
}

impl Inputs for Vec<usize> {
    fn add_feature(&mut self, feature: usize) {
        self.push(feature);
    }
}

impl<const N: usize> Group<N> {
    /// Adds the feature of this group that has these numbers.
    #[inline(always)]
    fn add(self, inputs: &mut impl Inputs, values: [usize; N]) {
        let mut index = 0;
        for (value, size) in values.into_iter().zip(self.sizes) {
            index = index * size + value.min(size - 1);
        }
        inputs.add_feature(self.first + index);
    }
}

/// Adds the features that all placements of one piece share: the pieces to come, and the terms.
pub fn add_outlook(inputs: &mut impl Inputs, hold: Option<Kind>, upcoming: &Upcoming, terms: &BotTerms) {
    HOLD.add(inputs, [hold.map_or(Kind::ALL.len(), |kind| kind as usize)]);
    for (place, &kind) in upcoming.known.iter().take(2).enumerate() {
        NEXT.add(inputs, [place, kind as usize]);
    }
    if upcoming.known.is_empty() {
        let possible = upcoming.possible_next();
        for &kind in possible {
            MAYBE_NEXT.add(inputs, [kind as usize, possible.len() - 1]);
        }
    }
    for (which, kind) in [Kind::T, Kind::I].into_iter().enumerate() {
        match upcoming.wait_for(kind) {
            Wait::Known(pieces) => WAIT.add(inputs, [which, 1, pieces]),
            Wait::Expected(pieces) => WAIT.add(inputs, [which, 0, pieces]),
        }
    }
    let flags = [terms.is_costly(), terms.sees_pending, terms.has_hold, upcoming.has_bag()];
    TERMS.add(inputs, flags.map(usize::from));
    FIELD.add(inputs, [terms.size.width as usize, terms.has_bonuses.into()]);
    if terms.objective == Objective::Versus {
        MULTIPLIER.add(inputs, [terms.factor.percent().saturating_sub(100).div_ceil(25) as usize]);
    }
}

/// Adds the features of the stack, the garbage and the streak. The `survey` must be of the position's stack.
#[inline(always)]
pub fn add_position(inputs: &mut impl Inputs, position: &BotPosition, survey: &Survey, terms: &BotTerms) {
    let top = (terms.size.height as usize + 1).saturating_sub(position.risen.into());
    survey.add_surface(inputs, top);
    let rows_that_lack_one = survey.add_rows(inputs);
    survey.add_notches(inputs, rows_that_lack_one);
    let rows_with_holes = survey.add_holes(inputs);
    survey.add_digging(inputs, rows_with_holes);

    if survey.height <= 6 && position.risen == 0 {
        LOW_STACK.add(
            inputs,
            [survey.height, (survey.height * survey.width - survey.lacking_in((1 << survey.height) - 1)) / 2],
        );
    }
    let middle = survey.width / 2;
    let middle_height = survey.heights[middle - 1..=middle + 2].iter().fold(0, |highest, &height| highest.max(height));
    add_garbage(inputs, position, (top + ROOM_LACKING).saturating_sub(middle_height.into()));
    match terms.objective {
        Objective::Dig => {
            let (rows, left) = (usize::from(position.garbage_rows), usize::from(position.garbage_left));
            GARBAGE_IN_SIGHT.add(inputs, [rows, left.saturating_sub(rows)]);
            if terms.is_top_level {
                survey.add_cheese(inputs, rows, left);
            }
        }
        Objective::Lines => PROGRESS.add(inputs, [position.lines_left.unwrap_or(u8::MAX).into()]),
        Objective::Versus if terms.has_growing_attacks() => {
            PROGRESS.add(inputs, [position.streak.back_to_back_count as usize]);
        }
        Objective::Versus | Objective::Points | Objective::Combo => {}
    }
    let clears_in_a_row = position.streak.combo.map_or(0, |combo| combo as usize + 1);
    STREAK.add(inputs, [clears_in_a_row, position.streak.back_to_back.into()]);
}

/// Adds the garbage that has entered, that waits and that is expected, and what each leaves of the `room`.
#[inline(always)]
fn add_garbage(inputs: &mut impl Inputs, position: &BotPosition, mut room: usize) {
    room = room.saturating_sub(position.pending.into());
    ROOM.add(inputs, [room, position.streak.combo.is_some().into()]);
    PENDING.add(inputs, [position.pending.into()]);
    RISEN.add(inputs, [position.risen.into()]);
    if position.forecast.is_empty() {
        return;
    }
    for moves in 0..ATTACK_AHEAD.sizes[0] {
        let lines = position.forecast.after(moves);
        if lines > 0 {
            room = room.saturating_sub(lines);
            ATTACK_AHEAD.add(inputs, [moves, lines - 1]);
            ROOM_AHEAD.add(inputs, [moves, room]);
        }
    }
}

/// A wall is a column that is filled all the way up.
const WALL: u64 = u64::MAX;
const WALL_HEIGHT: u8 = u64::BITS as u8;
const COLUMNS_AND_WALLS: usize = WIDTH as usize + 2;

/// A stack between its walls. Column 0 is the left wall, so the field's own are 1 to `width`.
///
/// The search spends most of its time here, and most of that on branches that it has guessed wrong. So the columns
/// that have a pattern are first found as bits, with no branch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Survey {
    width: usize,
    height: usize,
    columns: [u64; COLUMNS_AND_WALLS],
    heights: [u8; COLUMNS_AND_WALLS],
    /// The empty cells of each row.
    gaps: [u16; ROWS as usize + 2],
    /// Bit x is set if column x has a hole.
    columns_with_holes: u64,
}

impl Survey {
    #[inline(always)]
    pub fn of(stack: &Stack) -> Self {
        let field = stack.field();
        let mut survey = Self {
            width: field.width() as usize,
            height: 0,
            columns: [WALL; COLUMNS_AND_WALLS],
            heights: [WALL_HEIGHT; COLUMNS_AND_WALLS],
            gaps: [field.full_row() as u16; ROWS as usize + 2],
            columns_with_holes: 0,
        };
        for (x, &column) in stack.columns().iter().enumerate() {
            survey.set_column(x + 1, column);
        }
        for y in 0..survey.height {
            survey.gaps[y] ^= field.row(y as i8) as u16;
        }
        survey
    }

    /// Adds a piece, and clears no line. That is far quicker than a new survey.
    #[inline(always)]
    pub fn add_piece(&mut self, piece: Piece) {
        for [dx, dy] in piece.offsets() {
            let (x, y) = ((piece.x + dx) as usize, (piece.y + dy) as usize);
            self.gaps[y] ^= 1 << x;
            self.set_column(x + 1, self.columns[x + 1] | 1 << y);
        }
    }

    #[inline(always)]
    pub fn has_full_row_at(&self, piece: Piece) -> bool {
        piece.offsets().into_iter().fold(false, |is_full, [_, dy]| is_full | (self.gaps[(piece.y + dy) as usize] == 0))
    }

    #[inline(always)]
    fn set_column(&mut self, x: usize, column: u64) {
        let height = u64::BITS - column.leading_zeros();
        self.columns[x] = column;
        self.heights[x] = height as u8;
        self.height = self.height.max(height as usize);
        let has_hole = column & (column + 1) != 0;
        self.columns_with_holes = self.columns_with_holes & !(1 << x) | u64::from(has_hole) << x;
    }

    #[inline(always)]
    fn height_of(&self, x: usize) -> usize {
        self.heights[x].into()
    }

    #[inline(always)]
    fn lacking(&self, y: usize) -> usize {
        self.gaps[y].count_ones() as usize
    }

    /// Counts the empty cells in the rows whose bits are set. Beyond a narrow field there are only walls, which have none.
    #[inline(always)]
    fn lacking_in(&self, rows: u64) -> usize {
        let mut cells = 0;
        for column in &self.columns[1..=WIDTH as usize] {
            cells += (rows & !column).count_ones();
        }
        cells as usize
    }

    #[inline(always)]
    fn distance_from_wall(&self, x: usize) -> usize {
        (x - 1).min(self.width - x)
    }

    /// Returns `count` cells of column `x` as bits, from row `y` up.
    #[inline(always)]
    fn cells(&self, x: usize, y: usize, count: u32) -> usize {
        ((self.columns[x] >> y) & ((1 << count) - 1)) as usize
    }

    #[inline(always)]
    fn add_surface(&self, inputs: &mut impl Inputs, top: usize) {
        const LEVEL: usize = 3;
        const AT_WALL: usize = 7;

        let step_after = |x: usize| (self.height_of(x + 1) + LEVEL).saturating_sub(self.height_of(x)).min(2 * LEVEL);
        let (mut first, mut second) = (AT_WALL, step_after(1));
        for x in 2..self.width {
            let third = step_after(x);
            SURFACE.add(inputs, [first, second, third]);
            (first, second) = (second, third);
        }
        SURFACE.add(inputs, [first, second, AT_WALL]);
        for x in 1..self.width + 1 {
            COLUMN.add(inputs, [self.distance_from_wall(x), top.saturating_sub(self.height_of(x))]);
        }
    }

    #[inline(always)]
    fn add_notches(&self, inputs: &mut impl Inputs, rows_that_lack_one: u64) {
        let mut notches = 0;
        for x in 1..self.width + 1 {
            notches |= (((self.columns[x - 1] & self.columns[x + 1]) >> self.heights[x]) & 1) << x;
        }

        for x in set_bits(notches) {
            let x = x as usize;
            let y = self.height_of(x);
            NOTCH_SIDES.add(inputs, [self.cells(x - 1, y + 1, 4), self.cells(x + 1, y + 1, 4)]);
            let (left, right) = (self.cells(x - 1, y + 1, 2), self.cells(x + 1, y + 1, 2));
            NOTCH_ROWS.add(inputs, [left, right, self.lacking(y) - 1, self.lacking(y + 1) - 1]);

            let depth = self.height_of(x - 1).min(self.height_of(x + 1)) - y;
            let ready_rows = (rows_that_lack_one >> y).trailing_ones() as usize;
            WELL.add(inputs, [self.distance_from_wall(x), depth - 1, ready_rows]);
        }
    }

    /// Returns the rows that have holes, as bits.
    #[inline(always)]
    fn add_holes(&self, inputs: &mut impl Inputs) -> u64 {
        let mut rows_with_holes = 0;
        for x in set_bits(self.columns_with_holes) {
            let x = x as usize;
            let column = self.columns[x];
            rows_with_holes |= !column & ((1 << self.heights[x]) - 1);
            let mut tops_of_holes = (column >> 1) & !column;
            let mut holes_above = 0;
            while let Some(y) = tops_of_holes.checked_ilog2() {
                tops_of_holes ^= 1 << y;
                let y = y as usize;
                let filled_below = column & ((1 << y) - 1);
                let length = y + 1 - (2 * filled_below + 1).ilog2() as usize;

                // The floor counts as filled, so the column is moved up onto a filled cell.
                let beside = |x: usize| ((((self.columns[x] << 1) | 1) >> y) & 0b111) as usize;
                let open_sides = 2 * usize::from(self.height_of(x - 1) <= y) + usize::from(self.height_of(x + 1) <= y);
                HOLE_SIDES.add(inputs, [beside(x - 1), beside(x + 1), length - 1, open_sides]);

                let cover = (column >> y).count_ones() as usize;
                HOLE_COVER.add(inputs, [cover - 1, holes_above, self.lacking(y) - 1]);
                holes_above += 1;
            }
        }
        rows_with_holes
    }

    /// Returns the rows that lack one cell, as bits.
    #[inline(always)]
    fn add_rows(&self, inputs: &mut impl Inputs) -> u64 {
        let (mut covered_columns, mut rows_that_lack_one) = (0_u32, 0);
        for &gaps in self.gaps[..self.height].iter().rev() {
            let gaps = u32::from(gaps);
            let holes = gaps & covered_columns;
            covered_columns |= !gaps;
            let left_ends = gaps & !(gaps << 1);
            let [lacking, runs, covered] = [gaps.count_ones(), left_ends.count_ones(), holes.count_ones()];
            ROW.add(inputs, [lacking as usize, runs.saturating_sub(1) as usize, covered as usize]);
            rows_that_lack_one = 2 * rows_that_lack_one + u64::from(lacking == 1);
        }
        rows_that_lack_one
    }

    /// Goes through the rows with holes, from the top down. Such a row can be cleared only after all rows that have
    /// a cell above those, so the work of digging is counted as each adds to it.
    #[inline(always)]
    fn add_digging(&self, inputs: &mut impl Inputs, mut rows_with_holes: u64) {
        let mut rows_counted: u64 = 0;
        let mut place = 0;
        while let Some(y) = rows_with_holes.checked_ilog2() {
            rows_with_holes ^= 1 << y;
            let mut covering_rows = 0;
            for x in set_bits(u64::from(self.gaps[y as usize]) << 1 & self.columns_with_holes) {
                covering_rows |= self.columns[x as usize] >> y << y;
            }

            let uncounted = covering_rows & !rows_counted;
            let new_rows = uncounted.count_ones() as usize;
            let lacking_above = if new_rows == 0 { 0 } else { self.lacking_in(uncounted) };
            CELLS_TO_DIG.add(inputs, [place, self.lacking(y as usize) + lacking_above]);
            let cover = ((covering_rows >> (y + 1)) & FULL_ROW).count_ones() as usize;
            ROWS_TO_DIG.add(inputs, [place, new_rows, cover]);
            rows_counted |= covering_rows | (1 << y);
            place += 1;
        }
    }

    /// Adds how the stack lies to the holes of the garbage, which fills the lowest `rows`. So many are `left` to dig out.
    #[inline(always)]
    fn add_cheese(&self, inputs: &mut impl Inputs, rows: usize, left: usize) {
        const AT_WALL: usize = 5;

        for (above, &gaps) in self.gaps[rows..].iter().take(ROW_ON_GARBAGE.sizes[0]).enumerate() {
            ROW_ON_GARBAGE.add(inputs, [above, gaps.into()]);
        }

        let height = |x: usize| self.height_of(x).saturating_sub(rows);
        let side = |x: usize| if self.heights[x] == WALL_HEIGHT { AT_WALL } else { height(x).min(AT_WALL - 1) };
        let hole_at = |place: usize| (self.gaps[rows - 1 - place].trailing_zeros() as usize + 1).min(self.width);
        for place in 0..rows.min(left).min(ABOVE_HOLE.sizes[0]) {
            let hole = hole_at(place);
            ABOVE_HOLE.add(inputs, [place, self.cells(hole, rows, 4), side(hole - 1), side(hole + 1)]);
            if let Some(before) = place.checked_sub(1) {
                HOLE_AFTER_HOLE.add(inputs, [before, hole_at(before) - 1, hole - 1]);
            }
            if place < COLUMN_NEAR_HOLE.sizes[0] {
                for x in 1..self.width + 1 {
                    COLUMN_NEAR_HOLE.add(inputs, [place, x + (WIDTH as usize - 1) - hole, height(x)]);
                }
            }
        }
    }
}
