//! What peers are shown of games and of the engine.

use minoline_protocol::wire::{self, Actions, Clock, Hello, ModeDetails, RuleDetails, State, Status, Update};

use super::convert::Convert;
use super::table::{Role, Seat, Table};
use crate::game::{
    Description, Game, Goal, MILLISECOND, Measure, Mode, Outcome, Piece, Rules, SECOND, VISIBLE_ROWS, WIDTH,
};

pub fn hello(socket: Option<String>) -> Hello {
    let (rule_sets, modes) = (Rules::built_in(), Mode::built_in());
    let rule_details = rule_sets.iter().map(|rules| RuleDetails {
        name: rules.name.clone().into(),
        summary: rules.summary.clone().into(),
        min_level: *rules.start_levels.start(),
        max_level: *rules.start_levels.end(),
        actions: actions(&Description::new(rules.clone(), modes[0].clone(), 0)),
    });
    let mode_details = modes.iter().map(|mode| ModeDetails {
        name: mode.name.clone().into(),
        summary: mode.summary.clone().into(),
        timed: mode.is_timed(),
        ranks_by: mode.ranks_by.map(|measure| if measure == Measure::Time { "time_ms" } else { "score" }.into()),
    });
    Hello {
        protocol: minoline_protocol::VERSION,
        engine: format!("minoline {}", env!("CARGO_PKG_VERSION")),
        rules: rule_sets.iter().map(|rules| rules.name.clone().into()).collect(),
        modes: modes.iter().map(|mode| mode.name.clone().into()).collect(),
        rule_details: rule_details.collect(),
        mode_details: mode_details.collect(),
        socket,
    }
}

fn actions(options: &Description) -> Actions {
    wire::Action::ALL.into_iter().filter(|&action| options.allows(action.convert())).collect()
}

/// Gives a new table's seats their states. What is set here alone never changes.
pub fn show_first(table: &mut Table) {
    for seat in 0..table.seats.len() {
        let (options, state) = (table.round.games()[seat].description(), &mut table.seats[seat].shown);
        (state.rules, state.mode, state.clock) =
            (options.rules.name.clone().into(), options.mode.name.clone().into(), table.clock);
        (state.width, state.height) = (WIDTH as u64, VISIBLE_ROWS as u64);
        (state.actions, state.timed) = (actions(options), options.mode.is_timed());
        refresh(table, seat, &mut Vec::with_capacity(512));
    }
}

/// Brings the state that a seat shows up to date, and writes down the `changes`.
pub fn refresh(table: &mut Table, seat: usize, changes: &mut Vec<u8>) {
    let (versus, is_waiting, hides_seed) = (versus(table, seat), table.is_waiting(), table.is_live_match());
    let (game, notes) = (&table.round.games()[seat], &table.notes);
    let Seat { player, shown, .. } = &mut table.seats[seat];
    let state = &mut Update::new(shown, changes);
    state.seed(&(!hides_seed).then_some(game.description().seed));
    state.player(player);
    show_status(state, game, is_waiting);
    show_board(state, game);
    show_pieces(state, game, is_waiting);
    show_progress(state, game);
    state.best(&notes.best);
    state.rank(&notes.rank);
    state.replay(&notes.replay);
    // A manual game's messages depend on its commands alone, whoever is looking on.
    state.watchers(&Some(table.watchers.len() as u64).filter(|&count| count > 0 && table.clock == Clock::Realtime));
    state.r#match(&versus);
    if let Role::Replay(playback) = &table.role {
        state.playback(&Some(playback.view()));
    }
    state.warning(&notes.warning);
}

fn show_status(state: &mut Update<State>, game: &Game, is_waiting: bool) {
    let status = match game.outcome() {
        _ if is_waiting => Status::Waiting,
        Some(_) => Status::Over,
        None if game.is_paused() => Status::Paused,
        None => Status::Playing,
    };
    state.status(&status);
    state.outcome(&game.outcome().map(Into::into));
    state.won(&game.outcome().map(Outcome::is_win));
    state.reason(&game.forfeit_reason().filter(|_| !is_waiting).map(String::from));
    state.countdown_ms(&game.countdown_ms().filter(|_| !is_waiting));
}

fn show_board(state: &mut Update<State>, game: &Game) {
    state.board(&game.board().into());
}

/// Whoever waits for an opponent gets no head start.
fn show_pieces(state: &mut Update<State>, game: &Game, is_waiting: bool) {
    state.piece(&game.piece().filter(|_| !is_waiting).map(Into::into));
    state.ghost(&game.ghost().filter(|_| !is_waiting).map(Piece::cells));
    let next = || game.next_pieces().map(Convert::convert);
    if !is_waiting && !next().eq(state.so_far().next.iter().copied()) {
        state.next(&next().collect());
    }
    state.hold(&game.hold().map(Convert::convert));
    state.can_hold(&game.can_hold());
}

fn show_progress(state: &mut Update<State>, game: &Game) {
    let tally = game.tally();
    state.score(&tally.score);
    state.lines(&tally.lines);
    state.level(&game.level());
    state.pieces(&tally.pieces);
    state.time_ms(&game.time_ms());
    state.combo(&tally.streak.combo);
    state.back_to_back(&tally.streak.back_to_back);
    state.goal(&goal(game));
    state.splits_ms(&(!tally.splits.is_empty()).then(|| splits_ms(game)));
    state.stats(&stats(game));
}

pub fn splits_ms(game: &Game) -> Vec<u64> {
    game.tally().splits.iter().map(|time| time / MILLISECOND).collect()
}

fn versus(table: &Table, seat: usize) -> Option<wire::Match> {
    let (game, seated) = (&table.round.games()[seat], &table.seats[seat]);
    (table.seats.len() == 2).then(|| wire::Match {
        id: table.id,
        opponent: table.game_id(1 - seat),
        pending: game.pending_garbage(),
        sent: game.garbage_sent(),
        round: table.as_match().map_or(1, |versus| versus.round),
        wins: seated.wins,
        rematch: seated.wants_rematch,
        left: seated.owner.is_none() && !table.is_waiting(),
    })
}

fn goal(game: &Game) -> Option<wire::Goal> {
    let mut goal = wire::Goal::default();
    match game.description().mode.goal {
        Goal::None => return None,
        Goal::Lines(lines) => goal.lines = Some(lines),
        Goal::Milliseconds(ms) => goal.time_ms = Some(ms),
        Goal::Garbage(_) => goal.garbage_left = Some(game.board().garbage_rows()),
    }
    Some(goal)
}

fn stats(game: &Game) -> wire::Stats {
    let tally = game.tally();
    let [singles, doubles, triples, quads] = tally.clears;
    let time = if game.outcome().is_some() { game.now() } else { tally.last_lock };
    wire::Stats {
        keys: tally.keys,
        finesse_faults: tally.finesse_faults,
        pieces_per_second: ratio(tally.pieces.saturating_mul(SECOND), time),
        keys_per_piece: ratio(tally.keys, tally.pieces),
        singles,
        doubles,
        triples,
        quads,
        t_spins: tally.t_spins,
        back_to_backs: tally.back_to_backs,
        perfect_clears: tally.perfect_clears,
        max_combo: tally.max_combo,
        attack: tally.attack,
    }
}

/// To two decimals, and 0 where there is nothing to divide by.
fn ratio(count: u64, over: u64) -> f64 {
    count.saturating_mul(100).saturating_add(over / 2).checked_div(over).unwrap_or(0) as f64 / 100.0
}
