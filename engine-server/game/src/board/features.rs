//! The features by which learning programs judge a placement: those of Thiery and Scherrer (2009).

use super::bitboard::{WIDTH, set_bits};
use super::field::{Field, Size};
use super::piece::Piece;
use crate::processor::with_best_instructions;

/// There is a wall on each side of the columns.
const COLUMNS_AND_WALLS: usize = WIDTH as usize + 2;

/// The features of a field after a placement. The protocol's `Features` says what each one counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Features {
    /// This is twice the landing height, and so a whole number.
    pub landing_half_rows: u32,
    pub eroded_cells: u32,
    pub row_transitions: u32,
    pub column_transitions: u32,
    pub holes: u32,
    pub wells: u32,
    pub hole_depth: u32,
    pub rows_with_holes: u32,
}

/// Returns the features of `field` once each of `pieces` has locked in it alone.
pub fn features_after(field: &Field, size: Size, pieces: impl ExactSizeIterator<Item = Piece>) -> Vec<Features> {
    let mut features = Vec::with_capacity(pieces.len());
    // Most of the work is counting bits, for which the oldest processors have no instruction.
    with_best_instructions(
        #[inline(always)]
        || {
            let survey = Survey::new(field, size);
            for piece in pieces {
                features.push(survey.features(piece));
            }
        },
    );
    features
}

/// The features of a field, column by column. A piece changes only a few columns, so its features are quick to find.
struct Survey {
    field: Field,
    columns: Columns,
    features: Features,
    insides: [Inside; COLUMNS_AND_WALLS],
    /// These lie between each column and the one to its left.
    row_transitions: [u32; COLUMNS_AND_WALLS],
    /// These have a bit for each row with a hole in the column or to its left, and in the column or to its right.
    hole_rows_to_left: [u32; COLUMNS_AND_WALLS],
    hole_rows_to_right: [u32; COLUMNS_AND_WALLS],
}

/// Bit y of a column is set if its cell in row y is filled. Index 0 is the left wall, and the right one takes all spare
/// columns.
#[derive(Clone, Copy)]
struct Columns {
    cells: [u32; COLUMNS_AND_WALLS],
    size: Size,
}

/// What a column adds to the features, whatever its neighbours are.
#[derive(Clone, Copy, Default)]
struct Inside {
    transitions: u32,
    holes: u32,
    hole_depth: u32,
    /// This has a bit for each row.
    hole_rows: u32,
}

impl Survey {
    #[inline(always)]
    fn new(field: &Field, size: Size) -> Self {
        let columns = Columns::of(field, size);
        let width = size.width as usize;
        let mut survey = Self {
            field: *field,
            columns,
            features: Features::default(),
            insides: Default::default(),
            row_transitions: Default::default(),
            hole_rows_to_left: Default::default(),
            hole_rows_to_right: Default::default(),
        };

        for index in 1..=width + 1 {
            survey.row_transitions[index] = columns.row_transitions(index);
            survey.features.row_transitions += survey.row_transitions[index];
        }
        for index in 1..=width {
            let inside = columns.inside(index);
            survey.insides[index] = inside;
            survey.features.replace(Inside::default(), inside);
            survey.features.wells += columns.wells(index, u32::MAX);
            survey.hole_rows_to_left[index] = survey.hole_rows_to_left[index - 1] | inside.hole_rows;
        }
        for index in (1..=width).rev() {
            survey.hole_rows_to_right[index] = survey.hole_rows_to_right[index + 1] | survey.insides[index].hole_rows;
        }
        survey.features.rows_with_holes = survey.hole_rows_to_left[width].count_ones();
        survey
    }

    /// Returns the features of the surveyed field once `piece` has locked in it.
    #[inline(always)]
    fn features(&self, piece: Piece) -> Features {
        let mut after = self.columns;
        for [dx, dy] in piece.offsets() {
            let cell = (1_u64 << (piece.y + dy)) as u32;
            after.cells[(piece.x + dx + 1) as usize] |= cell & after.all_rows();
        }

        // The columns do not show whether a row above the field is full.
        let clears = after.has_full_row() || (piece.top() >= after.size.height && self.field.is_cleared_by(piece));
        let features = if clears { self.afresh(piece) } else { self.changed_by(piece, &after) };
        Features { landing_half_rows: (piece.bottom() + piece.top()) as u32, ..features }
    }

    #[inline(always)]
    fn afresh(&self, piece: Piece) -> Features {
        let mut field = self.field;
        let cleared = field.lock(piece);
        let own_cells = piece.cells().into_iter().filter(|[_, y]| cleared & (1 << y) != 0).count();
        let eroded_cells = cleared.count_ones() * own_cells as u32;
        Features { eroded_cells, ..Self::new(&field, self.columns.size).features }
    }

    #[inline(always)]
    fn changed_by(&self, piece: Piece, after: &Columns) -> Features {
        let first = piece.left() as usize + 1;
        let end = first + piece.shape().width as usize;

        let mut features = self.features;
        let mut hole_rows = self.hole_rows_to_left[first - 1] | self.hole_rows_to_right[end];
        for index in first..end {
            let inside = after.inside(index);
            features.replace(self.insides[index], inside);
            hole_rows |= inside.hole_rows;
        }
        features.rows_with_holes = hole_rows.count_ones();

        for index in first..end + 1 {
            features.row_transitions += after.row_transitions(index);
            features.row_transitions -= self.row_transitions[index];
        }

        // The wells below the piece stay as they are.
        let rows = (u64::MAX << piece.bottom()) as u32;
        for index in (first - 1).max(1)..(end + 1).min(after.size.width as usize + 1) {
            features.wells += after.wells(index, rows);
            features.wells -= self.columns.wells(index, rows);
        }
        features
    }
}

impl Features {
    #[inline(always)]
    fn replace(&mut self, old: Inside, new: Inside) {
        self.column_transitions = self.column_transitions + new.transitions - old.transitions;
        self.holes = self.holes + new.holes - old.holes;
        self.hole_depth = self.hole_depth + new.hole_depth - old.hole_depth;
    }
}

impl Columns {
    #[inline(always)]
    fn of(field: &Field, size: Size) -> Self {
        let mut columns = Self { cells: [0; COLUMNS_AND_WALLS], size };
        for y in 0..field.height().min(size.height) {
            let row = field.row(y) as u32;
            for x in 0..WIDTH as usize {
                columns.cells[x + 1] |= (row >> x & 1) << y;
            }
        }
        columns.cells[0] = columns.all_rows();
        let right_wall = columns.all_rows();
        columns.cells[size.width as usize + 1..].fill(right_wall);
        columns
    }

    #[inline(always)]
    fn all_rows(&self) -> u32 {
        (1 << self.size.height) - 1
    }

    #[inline(always)]
    fn has_full_row(&self) -> bool {
        self.cells.iter().fold(u32::MAX, |full, column| full & column) != 0
    }

    #[inline(always)]
    fn row_transitions(&self, index: usize) -> u32 {
        (self.cells[index] ^ self.cells[index - 1]).count_ones()
    }

    #[inline(always)]
    fn inside(&self, index: usize) -> Inside {
        let column = self.cells[index];
        let height = u32::BITS - column.leading_zeros();
        let hole_rows = ((1 << height) - 1) & !column;
        let holes = hole_rows.count_ones();
        let with_floor_below = column << 1 | 1;
        let transitions = (column ^ with_floor_below).count_ones();
        Inside { transitions, holes, hole_depth: height - column.trailing_ones() - holes, hole_rows }
    }

    /// Counts only the well cells in the `rows` whose bits are set.
    #[inline(always)]
    fn wells(&self, index: usize, rows: u32) -> u32 {
        let column = self.cells[index];
        let well_cells = !column & self.cells[index - 1] & self.cells[index + 1] & rows;
        let mut sum = 0;
        for y in set_bits(well_cells.into()) {
            let filled_below = column & ((1 << y) - 1);
            let floor = u32::BITS - filled_below.leading_zeros();
            sum += y + 1 - floor;
        }
        sum
    }
}
