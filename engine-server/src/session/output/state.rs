//! The state that peers see, as far as the game alone decides it. Its room adds the rest.

use minoline_protocol::types::{self, Action, State, Stats, Status};

use crate::game::{Description, Game, Goal, Outcome, Piece, SECOND, VISIBLE_ROWS, WIDTH};

pub fn game_state(game: &Game) -> State {
    let mut state = State::default();
    show_description(&mut state, game.description());
    show_status(&mut state, game);
    show_pieces(&mut state, game);
    show_progress(&mut state, game);
    state
}

pub fn allowed_actions(description: &Description) -> Vec<Action> {
    let mut actions = Action::ALL.to_vec();
    actions.retain(|&action| description.allows(action));
    actions
}

fn show_description(state: &mut State, description: &Description) {
    state.rules = description.rules.name.to_string();
    state.mode = description.mode.name.to_string();
    state.seed = Some(description.seed);
    state.width = WIDTH as u64;
    state.height = VISIBLE_ROWS as u64;
    state.actions = allowed_actions(description);
    state.timed = description.mode.is_timed();
}

fn show_status(state: &mut State, game: &Game) {
    state.status = match game.outcome() {
        Some(_) => Status::Over,
        None if game.is_paused() => Status::Paused,
        None => Status::Playing,
    };
    state.outcome = game.outcome().map(|outcome| outcome.name().into());
    state.won = game.outcome().map(Outcome::is_win);
    state.reason = game.forfeit_reason().map(String::from);
    state.countdown_ms = game.countdown_ms();
}

fn show_pieces(state: &mut State, game: &Game) {
    state.board = game.board().to_rows();
    state.piece = game.piece().map(piece_in_play);
    state.ghost = game.ghost().map(Piece::cells);
    state.next = game.next_pieces().collect();
    state.hold = game.hold();
    state.can_hold = game.can_hold();
}

fn piece_in_play(piece: Piece) -> types::Piece {
    let location = piece.location();
    let mut shown = types::Piece::default();
    shown.r#type = location.r#type;
    shown.orientation = location.orientation;
    shown.x = location.x;
    shown.y = location.y;
    shown.cells = piece.cells();
    shown
}

fn show_progress(state: &mut State, game: &Game) {
    let tally = game.tally();
    state.score = tally.score;
    state.lines = tally.lines;
    state.level = game.level();
    state.pieces = tally.pieces;
    state.time_ms = game.time_ms();
    state.combo = tally.streak.combo;
    state.back_to_back = tally.streak.back_to_back;
    state.goal = goal(game);
    state.stats = stats(game);
    if !tally.splits.is_empty() {
        state.splits_ms = Some(tally.splits_ms());
    }
}

fn goal(game: &Game) -> Option<types::Goal> {
    let mut goal = types::Goal::default();
    match game.description().mode.goal {
        Goal::None => return None,
        Goal::Lines(lines) => goal.lines = Some(lines),
        Goal::Milliseconds(ms) => goal.time_ms = Some(ms),
        Goal::Garbage(_) => goal.garbage_left = Some(game.board().garbage_rows()),
    }
    Some(goal)
}

fn stats(game: &Game) -> Stats {
    let tally = game.tally();
    // A rate that fell with every tick would put the statistics into every delta.
    let time = if game.outcome().is_some() { game.now() } else { tally.last_lock };

    let mut stats = Stats::default();
    stats.keys = tally.keys;
    stats.finesse_faults = tally.finesse_faults;
    stats.pieces_per_second = ratio(tally.pieces.saturating_mul(SECOND), time);
    stats.keys_per_piece = ratio(tally.keys, tally.pieces);
    stats.singles = tally.clears[0];
    stats.doubles = tally.clears[1];
    stats.triples = tally.clears[2];
    stats.quads = tally.clears[3];
    stats.t_spins = tally.t_spins;
    stats.back_to_backs = tally.back_to_backs;
    stats.perfect_clears = tally.perfect_clears;
    stats.max_combo = tally.max_combo;
    stats.attack = tally.attack;
    stats
}

/// Rounds to two decimals in whole numbers, so that every machine gives the same result.
fn ratio(count: u64, divisor: u64) -> f64 {
    if divisor == 0 {
        return 0.0;
    }
    let hundredths = count.saturating_mul(100).saturating_add(divisor / 2) / divisor;
    hundredths as f64 / 100.0
}
