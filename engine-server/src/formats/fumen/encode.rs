//! Writes a position as a fumen of one page.

use minoline_protocol::messages::Fumen;
use minoline_protocol::types::{Cell, State};

use super::field::{Field, ROWS, WIDTH};
use super::quiz::Quiz;
use super::{action, comment};

const VIEWER: &str = "https://fumen.zui.jp/?";
/// Fumen puts a `?` after this many characters, where a forum may break the line.
const LETTERS_BETWEEN_BREAKS: usize = 47;

/// This takes a state and no game, so that it cannot give away a piece that a peer does not see.
pub fn encode(state: &State) -> Fumen {
    let mut text = String::from("v115@");
    field_of(state).write(&mut text);

    let in_play = state.piece.iter().map(|piece| piece.r#type);
    let quiz = Quiz { hold: state.hold, queue: in_play.chain(state.next.clone()).collect(), sequel: String::new() };
    let has_quiz = quiz.hold.is_some() || !quiz.queue.is_empty();
    action::write_without_piece(&mut text, has_quiz);
    if has_quiz {
        comment::write_quiz(&mut text, &quiz.to_string());
    }

    let mut fumen = Fumen::default();
    fumen.text = with_breaks(&text);
    fumen.link = format!("{VIEWER}{}", fumen.text);
    if state.board.rows().len() > ROWS {
        fumen.warning = Some(format!("a fumen has {ROWS} rows, so the cells above those are left out"));
    }
    fumen
}

/// A narrow field gets a wall of garbage on its right, so that the same rows are full in both.
/// It reaches the very top, which tells it from a stack.
fn field_of(state: &State) -> Field {
    let mut field = Field::default();
    for y in 0..ROWS {
        for x in 0..WIDTH {
            let is_wall = x >= state.width as usize;
            field.set(x, y, if is_wall { Cell::Garbage } else { state.board.cell(x, y) });
        }
    }
    field
}

fn with_breaks(text: &str) -> String {
    let mut broken = String::new();
    for (index, letter) in text.chars().enumerate() {
        if index > 0 && index.is_multiple_of(LETTERS_BETWEEN_BREAKS) {
            broken.push('?');
        }
        broken.push(letter);
    }
    broken
}
