//! What the editor paints with, and where. It turns keys and the mouse into edits.

use minoline_protocol::commands::{Edit, Paint};
use minoline_protocol::types::{Cell, Kind, State};

use crate::draw::field_area::Place;
use crate::screens::choice::Direction;

/// The digits from 1 choose these.
pub const COLORS: [Cell; 8] = [
    Cell::Piece(Kind::I),
    Cell::Piece(Kind::O),
    Cell::Piece(Kind::T),
    Cell::Piece(Kind::J),
    Cell::Piece(Kind::L),
    Cell::Piece(Kind::S),
    Cell::Piece(Kind::Z),
    Cell::Garbage,
];

pub struct Brush {
    pub color: Cell,
    pub cursor: Place,
    stroke: Option<Stroke>,
}

/// One drag of the mouse, which undo takes back as a whole.
struct Stroke {
    /// What it leaves in the cells. That is nothing if it erases.
    cell: Cell,
    /// The last cell under the mouse, unless it has left the field since.
    last: Option<Place>,
    has_changed_a_cell: bool,
}

impl Default for Brush {
    fn default() -> Self {
        Self { color: Cell::Garbage, cursor: Place::default(), stroke: None }
    }
}

/// By keys.
impl Brush {
    pub fn choose_another_color(&mut self, direction: Direction) {
        self.color = *direction.cycle(&COLORS, |&color| color == self.color).unwrap_or(&self.color);
    }

    pub fn move_by(&mut self, dx: i32, dy: i32, state: &State) {
        self.cursor.x = (self.cursor.x + dx).min(state.width as i32 - 1).max(0);
        self.cursor.y = (self.cursor.y + dy).min(state.height as i32 - 1).max(0);
    }

    pub fn toggle(&self, state: &State) -> Edit {
        painting([self.cursor], self.toggled(self.cursor, state))
    }

    pub fn erase(&self) -> Edit {
        painting([self.cursor], Cell::Empty)
    }

    /// Fills the empty cells of the cursor's row, and leaves a hole at the cursor.
    pub fn fill_row(&self, state: &State) -> Edit {
        let row = (0..state.width as i32).map(|x| Place { x, ..self.cursor });
        let mut edit = painting(row.filter(|&place| cell_at(state, place) == Cell::Empty), self.color);
        edit.cells.append(&mut self.erase().cells);
        edit
    }

    /// A cell that has the brush's colour already is emptied.
    fn toggled(&self, place: Place, state: &State) -> Cell {
        if cell_at(state, place) == self.color { Cell::Empty } else { self.color }
    }
}

/// By the mouse. A place is None while the mouse is outside the field.
impl Brush {
    pub fn start_stroke(&mut self, place: Option<Place>, erases: bool, state: &State) -> Option<Edit> {
        let cell = match place {
            _ if erases => Cell::Empty,
            Some(place) => self.toggled(place, state),
            None => self.color,
        };
        self.stroke = Some(Stroke { cell, last: None, has_changed_a_cell: false });
        self.drag_to(place, state)
    }

    pub fn drag_to(&mut self, place: Option<Place>, state: &State) -> Option<Edit> {
        let stroke = self.stroke.as_mut()?;
        let last = std::mem::replace(&mut stroke.last, place);
        let place = place?;
        self.cursor = place;

        // A fast mouse skips cells between two reports.
        let mut places = line(last.unwrap_or(place), place);
        places.retain(|&place| cell_at(state, place) != stroke.cell);
        if places.is_empty() {
            return None;
        }
        let mut edit = painting(places, stroke.cell);
        edit.join = std::mem::replace(&mut stroke.has_changed_a_cell, true);
        Some(edit)
    }

    pub fn end_stroke(&mut self) {
        self.stroke = None;
    }
}

fn cell_at(state: &State, place: Place) -> Cell {
    state.board.cell(place.x as usize, place.y as usize)
}

fn painting(places: impl IntoIterator<Item = Place>, cell: Cell) -> Edit {
    let mut edit = Edit::default();
    edit.cells = places.into_iter().map(|place| Paint::new(place.x as u64, place.y as u64, cell)).collect();
    edit
}

/// Returns the cells on the straight way between two, with both ends.
fn line(from: Place, to: Place) -> Vec<Place> {
    let (dx, dy) = (to.x - from.x, to.y - from.y);
    let steps = dx.abs().max(dy.abs());
    let mut places = vec![from];
    for step in 1..=steps {
        let share = step as f32 / steps as f32;
        let part_of = |distance: i32| (distance as f32 * share).round() as i32;
        places.push(Place { x: from.x + part_of(dx), y: from.y + part_of(dy) });
    }
    places
}
