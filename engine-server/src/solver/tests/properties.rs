//! The solver against the game itself, on random small positions in every rule set.

use std::collections::BTreeSet;

use minoline_protocol::types::{self, Action, Cell, Kind, Row};

use super::support::answer;
use crate::game::{Board, Description, Game, Handling, Mode, Random, Round, Rules, Step};
use crate::solver::{Problem, Solution, Start, Wanted};

const CASES: u64 = 400;

/// For each row at the start, the letters that a solution puts in it.
type Outline = Vec<String>;

/// Returns a game whose lowest `height` rows lack the cells of three or four pieces, most of them in one pit.
fn random_game(random: &mut Random) -> (Game, usize) {
    let height = 2 + random.below(3);
    let pieces = if height == 2 { 3 } else { 3 + random.below(2) };
    let mut rules = Rules::built_in().swap_remove(random.below(8).saturating_sub(4));
    rules.previews = (pieces - random.below(2)) as u8;
    rules.hold = random.below(4) > 0;
    rules.half_turns &= random.below(2) == 0;

    let mut description = Description::new(rules, Mode::built_in().remove(0), random.below(1 << 20) as u64);
    description.setup.board = Board::new(&random_pit(random, height, 4 * pieces), &description.rules).unwrap();
    if description.rules.hold && random.below(2) == 0 {
        description.setup.hold = Some(Kind::ALL[random.below(7)]);
    }
    if description.rules.name == "modern" && random.below(8) == 0 {
        // At this level pieces fall at once.
        description.start_level = 20;
    }

    let mut round = Round::new(vec![Game::new(description, Handling::default())]);
    let first_keys = [Action::Hold, Action::Left, Action::RotateCw, Action::SoftDrop];
    for _ in 0..random.below(3) {
        let key = first_keys[random.below(first_keys.len())];
        if round.games()[0].description().allows(key) {
            round.apply(0, &Step::Tap(key));
        }
    }
    (round.games()[0].clone(), height)
}

fn random_pit(random: &mut Random, height: usize, cells: usize) -> types::Board {
    let mut rows = vec!["GGGGGGGGGG".parse::<Row>().unwrap(); height];
    let well = random.below(10);
    for row in &mut rows {
        row.set_cell(well, Cell::Empty);
    }
    let mut dug = height;
    while dug < cells {
        let (x, y) = (random.below(10), random.below(height));
        let is_open = |x: usize, y: usize| x < 10 && rows.get(y).is_none_or(|row| row.cell(x) == Cell::Empty);
        let is_beside_pit = is_open(x + 1, y) || is_open(x.wrapping_sub(1), y);
        if !is_open(x, y) && is_beside_pit && (is_open(x, y + 1) || random.below(4) == 0) {
            rows[y].set_cell(x, Cell::Empty);
            dug += 1;
        }
    }
    rows.into_iter().collect()
}

/// Plays every sequence of the game's own placements. `rows` are the starting numbers of the rows that are
/// left to clear, and `known` counts the pieces that can be seen, the one in play included.
fn try_everything(game: &Game, rows: &[usize], known: usize, outline: &[Row], found: &mut BTreeSet<Outline>) {
    if rows.is_empty() {
        found.insert(outline.iter().map(Row::to_string).collect());
        return;
    }
    let in_play = game.piece().map(|piece| piece.kind);
    for placement in game.placements() {
        let seen_after = known as i32 - if placement.hold && game.hold().is_none() { 2 } else { 1 };
        // The held piece can be played last, whichever piece is in play then.
        let is_held_piece = known == 0 && game.hold() == Some(placement.piece.kind) && game.can_hold();
        let is_playable = seen_after >= 0 || (is_held_piece && (placement.hold || in_play == game.hold()));
        if !is_playable || placement.piece.top() as usize >= rows.len() {
            continue;
        }

        let mut outline = outline.to_vec();
        for [x, y] in placement.piece.cells() {
            outline[rows[y as usize]].set_cell(x as usize, Cell::Piece(placement.piece.kind));
        }
        let cleared = { *game.board().field() }.lock(placement.piece);
        let rows_left: Vec<usize> = (0..rows.len()).filter(|y| cleared & (1 << y) == 0).map(|y| rows[y]).collect();
        if seen_after >= 0 || rows_left.is_empty() {
            try_everything(&game.after(placement), &rows_left, seen_after.max(0) as usize, &outline, found);
        }
    }
}

fn assert_keys_clear_the_board(game: &Game, solution: &Solution) {
    let mut round = Round::new(vec![game.clone()]);
    for (placement, keys) in &solution.moves {
        let before = round.games()[0].clone();
        for &key in keys {
            round.apply(0, &Step::Tap(key));
        }
        while round.games()[0].piece().is_none() {
            round.advance(1);
        }
        assert_eq!(round.games()[0].board(), before.after(*placement).board());
    }
    assert_eq!(round.games()[0].board().field().height(), 0);
}

#[test]
fn it_finds_just_the_clears_that_the_game_allows_and_their_keys_play_them() {
    let mut solved = 0;
    for seed in 0..CASES {
        let (game, height) = random_game(&mut Random::new(seed));
        let known: Vec<Kind> = game.piece().map(|piece| piece.kind).into_iter().chain(game.next_pieces()).collect();
        let mut expected = BTreeSet::new();
        try_everything(&game, &Vec::from_iter(0..height), known.len(), &vec![Row::EMPTY; height], &mut expected);

        let problem = Problem::of_game(Start::of_game(&game), known, Some(height as u32));
        let found = answer(&problem, Wanted { solutions: 100, failures: 0, threads: 1 });
        let outline_of = |solution: &Solution| solution.outline.rows().iter().map(Row::to_string).collect();
        let mut outlines: Vec<Outline> = found.solutions.iter().map(outline_of).collect();
        outlines.sort();
        assert_eq!(outlines, Vec::from_iter(expected), "seed {seed}");
        assert_eq!(found.solved, u64::from(!outlines.is_empty()), "seed {seed}");

        for solution in &found.solutions {
            assert_keys_clear_the_board(&game, solution);
        }
        solved += found.solved;
    }
    assert!(solved > CASES / 10, "only {solved} positions had a clear");
}
