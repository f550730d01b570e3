//! Lists the ways to clear an area, with their keys. It takes only steps that the search knows to succeed.

use minoline_protocol::types::{self, Action, Cell, Kind, Row};

use super::area::Area;
use super::memo::Memo;
use super::queue::Queue;
use super::search::{Search, placements_within};
use crate::budget::Budget;
use crate::game::{Falling, Field, Paths, Placement, set_bits};

pub struct Solution {
    /// The letters of the queue that it is for, without the piece that was in the hold.
    pub queue: String,
    /// Each placement is on the field that those before it leave, and has the fewest actions that play it.
    pub moves: Vec<(Placement, Vec<Action>)>,
    /// The pieces of the solution alone, in the rows that their cells have at the start.
    pub outline: types::Board,
}

/// For each kind, the cells that it has filled. Solutions are distinct if their pictures differ.
type Picture = [Area; 7];

/// How far a solution has come.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Progress {
    picture: Picture,
    /// The cells still to fill, in the rows that they have at the start.
    left: Area,
    queue: Queue,
    is_first_held: bool,
}

/// A placement, with what it takes to find its keys.
struct Step {
    field: Field,
    from: Falling,
    placement: Placement,
}

pub struct Lister<'a, 'b> {
    search: &'b mut Search<'a>,
    most: usize,
    /// Many orders of the same placements meet here.
    visited: Memo<Progress, ()>,
    steps: Vec<Step>,
    pictures: Vec<Picture>,
    solutions: Vec<Solution>,
}

impl<'a, 'b> Lister<'a, 'b> {
    pub fn new(search: &'b mut Search<'a>, budget: &Budget, most: usize) -> Self {
        let visited = Memo::new(budget);
        Self { search, most, visited, steps: Vec::new(), pictures: Vec::new(), solutions: Vec::new() }
    }

    pub fn has_enough(&self) -> bool {
        self.solutions.len() >= self.most
    }

    pub fn into_solutions(self) -> Vec<Solution> {
        self.solutions
    }

    /// Adds the solutions of one queue that are not yet listed.
    pub fn add_solutions(&mut self, area: Area, queue: Queue) {
        let start = self.search.start();
        let is_first_held = start.spare().is_some();
        let picture = Picture::default();
        self.go_on(Progress { picture, left: area, queue: start.with_spare(queue), is_first_held }, queue);
    }

    fn go_on(&mut self, progress: Progress, whole_queue: Queue) {
        if progress.left.is_empty() {
            return self.note_solution(progress.picture, whole_queue);
        }
        if self.visited.get(&progress).is_some() || self.search.is_stopped() {
            return;
        }
        self.visited.insert(progress, (), 0);

        let start = self.search.start();
        let area = progress.left.cleared();
        let field = area.field(start.field.width());
        let choices = if self.steps.is_empty() {
            self.search.first_choices(&field, progress.queue)
        } else {
            self.search.choices(&field, progress.queue, progress.is_first_held)
        };

        let mut options = Vec::new();
        for choice in choices {
            for (placement, cells) in placements_within(area, &field, choice.falling, &start.physics) {
                options.push((choice, placement, cells));
            }
        }
        // The search tries the smoothest first too, so it knows the answer for most that come before a solution.
        options.sort_by_cached_key(|&(_, _, cells)| area.without(cells).cleared().roughness());

        for (choice, placement, cells) in options {
            if self.has_enough() {
                return;
            }
            if !self.search.leads_to_clear(area.without(cells).cleared(), choice.rest) {
                continue;
            }
            let filled = progress.left.before_clearing(cells);
            let mut picture = progress.picture;
            picture[placement.piece.kind as usize].0 |= filled.0;
            let is_first_held = progress.is_first_held || choice.uses_hold;

            let placement = Placement { hold: choice.uses_hold, ..placement };
            self.steps.push(Step { field, from: choice.falling, placement });
            let left = progress.left.without(filled);
            self.go_on(Progress { picture, left, queue: choice.rest, is_first_held }, whole_queue);
            self.steps.pop();
        }
    }

    fn note_solution(&mut self, picture: Picture, queue: Queue) {
        if self.pictures.contains(&picture) {
            return;
        }
        self.pictures.push(picture);
        let moves = self.steps.iter().map(|step| (step.placement, self.keys(step))).collect();
        let outline = outline(&picture, self.search.start().field.width());
        self.solutions.push(Solution { queue: queue.to_string(), moves, outline });
    }

    fn keys(&self, step: &Step) -> Vec<Action> {
        let Placement { hold, piece, spin } = step.placement;
        let paths = Paths::search(&step.field, step.from, &self.search.start().physics);
        let mut keys = paths.to(piece, spin).expect("the move generator lists only what keys can reach");
        if hold {
            keys.insert(0, Action::Hold);
        }
        keys
    }
}

fn outline(picture: &Picture, width: i8) -> types::Board {
    let height = picture.iter().map(|cells| cells.height()).max().unwrap_or(0);
    let row_at = |y| {
        let mut row = Row::empty(width as usize);
        for kind in Kind::ALL {
            for x in set_bits(picture[kind as usize].row(y)) {
                row.set_cell(x as usize, Cell::Piece(kind));
            }
        }
        row
    };
    (0..height).map(row_at).collect()
}
