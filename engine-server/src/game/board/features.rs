//! The features by which learning programs judge a placement: those of Thiery and Scherrer (2009).

use super::bitboard::set_bits;
use super::field::Field;
use super::piece::Piece;
use super::size::{Size, WIDTH};

/// There is a wall on each side of the columns.
const COLUMNS_AND_WALLS: usize = WIDTH as usize + 2;

/// The protocol's type of this name defines them.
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

/// The features of a field, column by column. A piece changes only a few columns, so its features are quick to find.
pub struct Survey {
    columns: Columns,
    shares: [Share; COLUMNS_AND_WALLS],
}

/// Bit y of a column is set if its cell in row y is filled. Index 0 is the left wall.
#[derive(Clone, Copy)]
struct Columns {
    cells: [u32; COLUMNS_AND_WALLS],
    width: usize,
    all_rows: u32,
}

/// What one column adds to the features.
#[derive(Clone, Copy, Default)]
struct Share {
    /// These lie between it and the column to its left.
    row_transitions: u32,
    wells: u32,
    column_transitions: u32,
    holes: u32,
    hole_depth: u32,
    /// This has a bit for each row.
    hole_rows: u32,
}

impl Survey {
    pub fn new(field: &Field, size: Size) -> Self {
        let columns = Columns::of(field, size);
        let mut shares = [Share::default(); COLUMNS_AND_WALLS];
        columns.measure(&mut shares, 1, columns.width);
        Self { columns, shares }
    }

    /// `after` is the surveyed field once `piece` has locked in it, and bit y of `cleared` is set if that removed row y.
    pub fn features(&self, piece: Piece, after: &Field, cleared: u64) -> Features {
        let mut features = if cleared == 0 { self.with_piece(piece) } else { self.afresh(after) };
        features.landing_half_rows = (piece.bottom() + piece.top()) as u32;
        if cleared != 0 {
            let own_cells = piece.cells().into_iter().filter(|[_, y]| cleared & (1 << y) != 0).count();
            features.eroded_cells = cleared.count_ones() * own_cells as u32;
        }
        features
    }

    fn with_piece(&self, piece: Piece) -> Features {
        let mut columns = self.columns;
        for [dx, dy] in piece.offsets() {
            let cell = (1_u64 << (piece.y + dy)) as u32;
            columns.cells[(piece.x + dx + 1) as usize] |= cell & columns.all_rows;
        }

        let first = piece.left() as usize + 1;
        let mut shares = self.shares;
        columns.measure(&mut shares, first, first + piece.shape().width as usize - 1);
        sum(&shares)
    }

    fn afresh(&self, field: &Field) -> Features {
        let size = Size { width: self.columns.width as i8, height: self.columns.all_rows.trailing_ones() as i8 };
        sum(&Self::new(field, size).shares)
    }
}

fn sum(shares: &[Share]) -> Features {
    let mut features = Features::default();
    let mut hole_rows = 0;
    for share in shares {
        features.row_transitions += share.row_transitions;
        features.wells += share.wells;
        features.column_transitions += share.column_transitions;
        features.holes += share.holes;
        features.hole_depth += share.hole_depth;
        hole_rows |= share.hole_rows;
    }
    features.rows_with_holes = hole_rows.count_ones();
    features
}

impl Columns {
    fn of(field: &Field, size: Size) -> Self {
        let width = size.width as usize;
        let all_rows = (1 << size.height) - 1;
        let mut cells = [0; COLUMNS_AND_WALLS];
        cells[0] = all_rows;
        cells[width + 1] = all_rows;
        for y in 0..field.height().min(size.height) {
            for x in set_bits(field.row(y)) {
                cells[x as usize + 1] |= 1 << y;
            }
        }
        Self { cells, width, all_rows }
    }

    /// Works out all in `shares` that depends on the columns from `first` to `last`.
    fn measure(&self, shares: &mut [Share; COLUMNS_AND_WALLS], first: usize, last: usize) {
        for (index, share) in shares.iter_mut().enumerate().take(last + 2).skip(first - 1) {
            if (first..=last).contains(&index) {
                self.measure_inside(share, index);
            }
            if index >= first {
                share.row_transitions = (self.cells[index] ^ self.cells[index - 1]).count_ones();
            }
            if (1..=self.width).contains(&index) {
                share.wells = self.wells(index);
            }
        }
    }

    fn measure_inside(&self, share: &mut Share, index: usize) {
        let column = self.cells[index];
        let up_to_top = (1 << (u32::BITS - column.leading_zeros())) - 1;
        let holes = up_to_top & !column;
        share.hole_rows = holes;
        if holes == 0 {
            // The only transition is at the top of the column.
            (share.column_transitions, share.holes, share.hole_depth) = (1, 0, 0);
            return;
        }

        let with_floor_below = column << 1 | 1;
        share.column_transitions = (column ^ with_floor_below).count_ones();
        share.holes = holes.count_ones();
        share.hole_depth = up_to_top.trailing_ones() - holes.trailing_zeros() - share.holes;
    }

    fn wells(&self, index: usize) -> u32 {
        let column = self.cells[index];
        let well_cells = !column & self.cells[index - 1] & self.cells[index + 1];
        let mut sum = 0;
        for y in set_bits(well_cells.into()) {
            let filled_below = column & ((1 << y) - 1);
            let floor = u32::BITS - filled_below.leading_zeros();
            sum += y + 1 - floor;
        }
        sum
    }
}
