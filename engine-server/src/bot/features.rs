//! Measures the shape of a stack. A stack is a slice of rows, the bottom one first, and a row is ten bits
//! with x = 0 in the lowest. So `row << 1` moves a row's cells right, and `row >> 1` moves them left.

use crate::game::{FULL_ROW, ROWS, WIDTH, set_bits};

const COLUMNS: usize = WIDTH as usize;

/// An I clears at most this many rows.
const MAX_READY_ROWS: usize = 4;

type Heights = [u32; COLUMNS];

/// The lowest column is the main well, which is kept open for quads and is not held against the stack.
#[derive(Debug, Default, PartialEq)]
pub struct Features {
    /// This counts the changes between filled and empty along the rows, beyond the two that one gap makes.
    pub row_transitions: u32,
    /// This counts the changes up the columns that holes make.
    pub column_transitions: u32,
    /// A hole is an empty cell with a filled one somewhere above it.
    pub holes: u32,
    /// This adds up how far each hole lies below the top of its column.
    pub hole_depth: u32,
    pub rows_with_holes: u32,
    /// A column that is n lower than both of its neighbours counts 1 + 2 + ... + n.
    pub wells: u32,
    /// This counts the rows at the bottom of the main well that lack only the well's cell.
    pub ready_rows: u32,
    /// This adds up the differences in height between neighbouring columns.
    pub bumps: u32,
}

impl Features {
    /// Full rows count as already cleared.
    pub fn of(rows: &[u64]) -> Self {
        let mut features = Self::default();
        let heights = features.measure_rows(rows);

        let main_well = (0..COLUMNS).min_by_key(|&x| heights[x]).unwrap_or(0);
        features.ready_rows = ready_rows(rows, main_well, heights[main_well]);
        features.measure_surface(&heights, main_well);
        features
    }

    /// Goes down the stack to count transitions and holes. Returns the height of each column.
    fn measure_rows(&mut self, rows: &[u64]) -> Heights {
        let mut heights = [0; COLUMNS];
        let mut height = without_full(rows).count() as u32;
        let mut row_above = 0;
        // These columns have a filled cell somewhere above the present row.
        let mut covered = 0;

        for row in without_full(rows).rev() {
            self.row_transitions += transitions_along(row).saturating_sub(2);
            for x in set_bits(row & !covered) {
                heights[x as usize] = height;
            }

            let holes = covered & !row;
            if holes != 0 {
                // Each run of holes in a column makes two transitions, one at its top and one at its bottom.
                let tops_of_runs = row_above & !row;
                self.column_transitions += 2 * tops_of_runs.count_ones();
                self.rows_with_holes += 1;
                for x in set_bits(holes) {
                    self.holes += 1;
                    self.hole_depth += heights[x as usize] - height;
                }
            }

            covered |= row;
            row_above = row;
            height -= 1;
        }
        heights
    }

    /// Counts wells and bumps. For bumps, the columns on both sides of the main well are neighbours.
    fn measure_surface(&mut self, heights: &Heights, main_well: usize) {
        let wall = ROWS as u32;
        let mut previous_height = None;
        for (x, &height) in heights.iter().enumerate() {
            if x == main_well {
                continue;
            }

            let left = if x == 0 { wall } else { heights[x - 1] };
            let right = if x + 1 == COLUMNS { wall } else { heights[x + 1] };
            let depth = left.min(right).saturating_sub(height);
            self.wells += depth * (depth + 1) / 2;

            if let Some(previous) = previous_height {
                self.bumps += height.abs_diff(previous);
            }
            previous_height = Some(height);
        }
    }
}

fn without_full(rows: &[u64]) -> impl DoubleEndedIterator<Item = u64> {
    rows.iter().copied().filter(|&row| row != FULL_ROW)
}

/// Counts the changes between filled and empty along a row. Both walls count as filled.
fn transitions_along(row: u64) -> u32 {
    let with_left_neighbours = (row << 1) | 1;
    let with_right_wall = row | (1 << WIDTH);
    (with_left_neighbours ^ with_right_wall).count_ones()
}

fn ready_rows(rows: &[u64], main_well: usize, well_height: u32) -> u32 {
    let mut ready = 0;
    for row in without_full(rows).skip(well_height as usize).take(MAX_READY_ROWS) {
        if row | (1 << main_well) != FULL_ROW {
            break;
        }
        ready += 1;
    }
    ready
}

/// Puts a T that points down into the lowest slot that a spin can reach. Returns how many rows that fills.
///
/// ```text
/// roof    ##....    The roof covers one arm and leaves the centre and the other arm open.
/// arms    #TTT##
/// stem    ##T###    The stem has a filled cell on each side.
/// ```
pub fn fill_t_slot(rows: &mut [u64]) -> Option<usize> {
    for y in 0..rows.len().saturating_sub(2) {
        let stem_row = rows[y];
        let arms_row = rows[y + 1];
        let roof_row = rows[y + 2];

        // Each of these has a bit for every column in which the T's centre would meet one condition.
        let stem_fits = !stem_row & (stem_row << 1) & (stem_row >> 1);
        let arms_fit = !with_neighbours(arms_row);
        let one_arm_is_covered = !roof_row & ((roof_row << 1) ^ (roof_row >> 1));

        for x in set_bits(stem_fits & arms_fit & one_arm_is_covered) {
            let stem = 1 << x;
            let arms = with_neighbours(stem);
            let way_in = arms & !roof_row;
            let is_open_above = rows[y + 2..].iter().all(|row| row & way_in == 0);
            if is_open_above {
                rows[y] |= stem;
                rows[y + 1] |= arms;
                return Some(rows[y..=y + 1].iter().filter(|&&row| row == FULL_ROW).count());
            }
        }
    }
    None
}

fn with_neighbours(cells: u64) -> u64 {
    (cells << 1) | cells | (cells >> 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reads rows that are drawn with the top one first.
    fn stack(picture: &str) -> Vec<u64> {
        let bits = |row: &str| row.match_indices('#').map(|(x, _)| 1 << x).sum();
        picture.split_whitespace().rev().map(bits).collect()
    }

    #[test]
    fn a_stack_is_measured() {
        let rows = stack(
            "##.#......
             #.#######.
             #########.",
        );
        let expected = Features {
            row_transitions: 4,
            column_transitions: 2,
            holes: 1,
            hole_depth: 1,
            rows_with_holes: 1,
            wells: 1,
            ready_rows: 1,
            bumps: 3,
        };
        assert_eq!(Features::of(&rows), expected);
    }

    #[test]
    fn a_t_slot_is_filled_only_if_it_is_open_above() {
        let slot = "##........  #...######  ##.#######";
        assert_eq!(fill_t_slot(&mut stack(slot)), Some(2));
        assert_eq!(fill_t_slot(&mut stack(&format!("...#......  {slot}"))), None);
    }
}
