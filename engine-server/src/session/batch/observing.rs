//! From games to the arrays that a step answers with.

use std::collections::BTreeMap;

use minoline_game::{Afterstate, Features, Field, Game, Placement, features_after};
use minoline_protocol::commands::Observed;
use minoline_protocol::messages::Array;
use minoline_protocol::types::Kind;
use serde_json::json;

use super::packing::Packer;
use super::terms::{BatchTerms, Frame};

/// What a step has done for one seat.
#[derive(Clone, Copy, Default)]
pub struct Results {
    pub reward: u64,
    pub terminated: bool,
    pub truncated: bool,
    pub illegal: bool,
    pub restarted: bool,
    pub won: bool,
    pub lost: bool,
}

/// Only a match has the last two.
const NAMES_OF_RESULTS: [&str; 7] = ["reward", "terminated", "truncated", "illegal", "restarted", "won", "lost"];

const CELLS_OF_A_PIECE: usize = 4;

/// All that some games of a batch answer to a step.
pub struct Sheet {
    results: Vec<Packer>,
    pub present: Observations,
    /// These are of the episodes that ended and were restarted in the same step.
    pub last: Observations,
}

impl Sheet {
    pub fn new(terms: &BatchTerms) -> Self {
        let count = NAMES_OF_RESULTS.len() - if terms.is_versus() { 0 } else { 2 };
        let results = (0..count).map(|_| Packer::of_numbers(&[])).collect();
        Self { results, present: Observations::new(terms), last: Observations::default() }
    }

    pub fn add_results(&mut self, results: Results) {
        let Results { reward, terminated, truncated, illegal, restarted, won, lost } = results;
        self.results[0].add(reward);
        for (packer, flag) in self.results[1..].iter_mut().zip([terminated, truncated, illegal, restarted, won, lost]) {
            packer.add(flag);
        }
    }

    pub fn append(&mut self, later: Self) {
        for (own, more) in self.results.iter_mut().zip(later.results) {
            own.append(more);
        }
        self.present.append(later.present);
        self.last.append(later.last);
    }

    /// Returns the arrays of the present, and those of the ends if there were any.
    pub fn into_arrays(self) -> (BTreeMap<String, Array>, Option<BTreeMap<String, Array>>) {
        let mut arrays = self.present.into_arrays();
        for (name, packer) in NAMES_OF_RESULTS.into_iter().zip(self.results) {
            arrays.insert(name.into(), packer.into_array());
        }
        (arrays, Some(self.last.into_arrays()).filter(|last| !last.is_empty()))
    }
}

/// The default has no arrays until its first game is added.
#[derive(Default)]
pub struct Observations {
    packers: Vec<(Observed, Packer)>,
}

/// Each list has an entry for each placement of one seat, or none if no array needs it.
#[derive(Default)]
struct Afterstates {
    results: Vec<Afterstate>,
    features: Vec<Features>,
}

impl Afterstates {
    fn of(terms: &BatchTerms, view: &View) -> Self {
        let View { game, playable, .. } = *view;
        let mut afterstates = Self::default();
        if playable.is_empty() {
            return afterstates;
        }

        if terms.observed.iter().copied().any(is_of_result) {
            afterstates.results = playable.iter().map(|&placement| game.afterstate(placement)).collect();
        }
        if terms.observed.iter().copied().any(is_feature) {
            let pieces = playable.iter().map(|placement| placement.piece);
            afterstates.features = features_after(game.board().field(), game.description().rules.size, pieces);
        }
        afterstates
    }
}

/// One seat, with the placements that its actions can play.
pub struct View<'a> {
    pub game: &'a Game,
    pub opponent: Option<&'a Game>,
    pub playable: &'a [Placement],
}

impl Observations {
    fn new(terms: &BatchTerms) -> Self {
        Self { packers: terms.observed.iter().map(|&name| (name, packer_for(name, terms))).collect() }
    }

    pub fn add(&mut self, terms: &BatchTerms, view: &View) {
        if self.packers.is_empty() {
            *self = Self::new(terms);
        }
        let afterstates = Afterstates::of(terms, view);

        for (name, packer) in &mut self.packers {
            if is_of_afterstate(*name) {
                add_afterstates(packer, *name, terms.frame(), &afterstates);
            } else {
                add_game(packer, *name, terms, view);
            }
        }
    }

    fn append(&mut self, later: Self) {
        if self.packers.is_empty() {
            self.packers = later.packers;
            return;
        }
        for ((_, own), (_, more)) in self.packers.iter_mut().zip(later.packers) {
            own.append(more);
        }
    }

    fn into_arrays(self) -> BTreeMap<String, Array> {
        let name_of = |name: Observed| json!(name).as_str().unwrap_or_default().to_owned();
        self.packers.into_iter().map(|(name, packer)| (name_of(name), packer.into_array())).collect()
    }
}

fn packer_for(name: Observed, terms: &BatchTerms) -> Packer {
    let Frame { rows, columns } = terms.frame();
    match name {
        Observed::Board | Observed::OpponentBoard | Observed::MoveBoard => Packer::of_bits(&[rows, columns]),
        Observed::Falling => Packer::of_numbers(&[CELLS_OF_A_PIECE]),
        Observed::ActionMask => Packer::of_bits(&[terms.controls.action_count()]),
        Observed::Next => Packer::of_numbers(&[terms.description.rules.previews.into()]),
        _ => Packer::of_numbers(&[]),
    }
}

/// Returns about the most bytes that one seat adds to the arrays.
pub fn most_bytes(terms: &BatchTerms) -> usize {
    /// No game has this many placements in practice.
    const MANY_MOVES: usize = 100;
    let mut bytes = 0;
    for &name in &terms.observed {
        let entry = match name {
            Observed::ActionMask => terms.controls.action_count().div_ceil(8),
            Observed::Board | Observed::Falling | Observed::OpponentBoard | Observed::MoveBoard | Observed::Next => 30,
            _ => 2,
        };
        bytes += entry * if is_of_afterstate(name) || name == Observed::MoveAction { MANY_MOVES } else { 1 };
    }
    bytes
}

fn is_of_afterstate(name: Observed) -> bool {
    is_of_result(name) || is_feature(name)
}

fn is_of_result(name: Observed) -> bool {
    matches!(name, Observed::MoveBoard | Observed::MoveLines | Observed::MovePoints | Observed::MoveAttack)
}

fn is_feature(name: Observed) -> bool {
    use Observed::*;
    let is_of_piece = matches!(name, MoveLandingHeight | MoveErodedCells);
    let is_of_holes = matches!(name, MoveHoles | MoveHoleDepth | MoveRowsWithHoles);
    is_of_piece || is_of_holes || matches!(name, MoveRowTransitions | MoveColumnTransitions | MoveWells)
}

fn add_game(packer: &mut Packer, name: Observed, terms: &BatchTerms, view: &View) {
    let View { game, opponent, playable } = *view;
    let tally = game.tally();
    match name {
        Observed::Board => add_field(packer, terms.frame(), game.board().field()),
        Observed::OpponentBoard => {
            add_field(packer, terms.frame(), opponent.map_or(&Field::EMPTY, |game| game.board().field()))
        }
        Observed::Falling => add_falling(packer, terms.frame(), game),
        Observed::Piece => packer.add(number_of(game.piece().map(|piece| piece.kind))),
        Observed::Hold => packer.add(number_of(game.hold())),
        Observed::Next => packer.add_list(game.next_pieces().map(|kind| number_of(Some(kind)))),
        Observed::Combo => packer.add(tally.streak.combo.map_or(0, |combo| combo + 1)),
        Observed::BackToBack => packer.add(tally.streak.back_to_back),
        Observed::BackToBackCount => packer.add(tally.streak.back_to_back_count),
        Observed::Level => packer.add(game.level()),
        Observed::Pending => packer.add(game.pending_garbage()),
        Observed::OpponentPending => packer.add(opponent.map_or(0, Game::pending_garbage)),
        Observed::Score => packer.add(tally.score),
        Observed::Lines => packer.add(tally.lines),
        Observed::Pieces => packer.add(tally.pieces),
        Observed::Attack => packer.add(tally.attack),
        Observed::ActionMask => add_mask(packer, terms, playable),
        Observed::Teacher => packer.add(terms.action_of_teacher(game, opponent, playable) as u64),
        Observed::MoveAction => {
            for (index, &placement) in playable.iter().enumerate() {
                packer.add(terms.controls.action_of(placement, index) as u64);
            }
        }
        _ => packer.add(playable.len() as u64),
    }
}

fn add_afterstates(packer: &mut Packer, name: Observed, frame: Frame, afterstates: &Afterstates) {
    let results = afterstates.results.iter();
    let features = afterstates.features.iter();
    match name {
        Observed::MoveBoard => {
            for result in results {
                add_field(packer, frame, &result.field);
            }
        }
        Observed::MoveLines => packer.add_each(results.map(|result| result.cleared.count_ones())),
        Observed::MovePoints => packer.add_each(results.map(|result| result.points)),
        Observed::MoveAttack => packer.add_each(results.map(|result| result.attack)),
        Observed::MoveLandingHeight => packer.add_each(features.map(|features| features.landing_half_rows)),
        Observed::MoveErodedCells => packer.add_each(features.map(|features| features.eroded_cells)),
        Observed::MoveRowTransitions => packer.add_each(features.map(|features| features.row_transitions)),
        Observed::MoveColumnTransitions => packer.add_each(features.map(|features| features.column_transitions)),
        Observed::MoveHoles => packer.add_each(features.map(|features| features.holes)),
        Observed::MoveWells => packer.add_each(features.map(|features| features.wells)),
        Observed::MoveHoleDepth => packer.add_each(features.map(|features| features.hole_depth)),
        _ => packer.add_each(features.map(|features| features.rows_with_holes)),
    }
}

fn number_of(kind: Option<Kind>) -> u8 {
    kind.map_or(0, |kind| kind as u8 + 1)
}

/// The top row comes first, as in a picture.
fn add_field(packer: &mut Packer, frame: Frame, field: &Field) {
    let mut bits = packer.add_bits();
    let height = frame.rows.min(field.height() as usize);
    let rows = (0..height as i8).rev().map(|y| field.row(y));
    bits.set_runs((frame.rows - height) * frame.columns, frame.columns, rows);
}

/// A cell has its place in the picture, counted from 1. It is 0 if it is above the picture, or if there is no piece.
fn add_falling(packer: &mut Packer, frame: Frame, game: &Game) {
    let mut places = [0; CELLS_OF_A_PIECE];
    if let Some(piece) = game.piece() {
        for (place, [dx, dy]) in places.iter_mut().zip(piece.offsets()) {
            if let Some(row) = (frame.rows - 1).checked_sub((piece.y + dy) as usize) {
                *place = (1 + row * frame.columns + (piece.x + dx) as usize) as u8;
            }
        }
    }
    packer.add_list(places.into_iter());
}

fn add_mask(packer: &mut Packer, terms: &BatchTerms, playable: &[Placement]) {
    let mut bits = packer.add_bits();
    if terms.controls.are_keys() {
        bits.set_runs(0, 1, std::iter::repeat_n(1, terms.controls.action_count()));
    }
    for (index, &placement) in playable.iter().enumerate() {
        terms.controls.visit_actions(placement, index, |action| bits.set(action));
    }
}
