//! Makes a drill of a fumen, or of rows of text.

use minoline_protocol::commands::{Goal, NewGame, Overrides, Setup};
use minoline_protocol::messages::Page;
use minoline_protocol::types::{Board, Cell, Row};

use crate::formats::{fumen, position};
use crate::session::{Refusal, check_options};

/// The coloured cells are to be built, on the grey ones. If all are grey, any piece may fill them.
pub fn read_outline(text: &str, page: Option<u64>) -> Result<NewGame, Refusal> {
    let position = position::read(text, page)?;
    let mut picture = position.setup.board;
    if let Ok(pages) = fumen::decode(text)
        && position.width == fumen::WIDTH as u64
    {
        picture = with_placed_pieces(&pages[position.page as usize - 1..]);
    }

    let coloured = only(&picture, |cell| matches!(cell, Cell::Piece(_)));
    let grey = only(&picture, |cell| cell == Cell::Garbage);
    let mut goal = Goal::default();
    let mut setup = Setup::default();
    if coloured.rows().is_empty() {
        goal.outline = Some(grey);
    } else {
        goal.outline = Some(coloured);
        setup.board = grey;
    }

    let mut overrides = Overrides::default();
    overrides.width = Some(position.width);

    let mut options = NewGame::default();
    options.title = Some("Your outline".into());
    options.note = position.comment;
    options.mode = Some("practice".into());
    options.buildable = true;
    options.goal = Some(goal);
    options.setup = Some(setup);
    options.overrides = Some(overrides);
    check_options(&options)?;
    Ok(options)
}

/// Many fumens show one piece a page. This draws them all on the first page, as if no row had cleared,
/// and stops at a page that does not follow from the last.
fn with_placed_pieces(pages: &[Page]) -> Board {
    let mut rows = pages[0].board.rows().to_vec();
    rows.resize(fumen::ROWS, Row::EMPTY);

    for (index, page) in pages.iter().enumerate() {
        let mut shown: Vec<usize> = (0..rows.len()).collect();
        if index > 0 {
            shown.retain(|&y| rows[y].cells().any(|cell| cell == Cell::Empty));
        }
        let expected: Board = shown.iter().map(|&y| rows[y]).collect();
        if page.board != expected {
            break;
        }

        let Some(piece) = page.piece.as_ref().filter(|_| page.lock) else { continue };
        for [x, y] in piece.cells {
            if let Some(&y) = shown.get(y as usize) {
                rows[y].set_cell(x as usize, Cell::Piece(piece.r#type));
            }
        }
    }
    rows.into_iter().collect()
}

fn only(board: &Board, is_kept: impl Fn(Cell) -> bool) -> Board {
    let mut rows = board.rows().to_vec();
    for row in &mut rows {
        for x in 0..row.cells().count() {
            if !is_kept(row.cell(x)) {
                row.set_cell(x, Cell::Empty);
            }
        }
    }
    rows.into_iter().collect()
}
