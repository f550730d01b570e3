//! What peers are shown of games and of the engine.

use minoline_protocol::wire::{self, Actions, Hello, ModeDetails, RuleDetails, State, Status};

use super::table::{Role, Table};
use crate::game::field::{VISIBLE_ROWS, WIDTH};
use crate::game::modes::{Goal, MODES, Measure};
use crate::game::options::Options;
use crate::game::piece::Piece;
use crate::game::rules::RULE_SETS;
use crate::game::time::{MILLISECOND, SECOND};
use crate::game::{Game, Outcome, Phase};

pub fn hello(socket: Option<String>) -> Hello {
    let rule_details = RULE_SETS.map(|rules| RuleDetails {
        name: rules.name.into(),
        summary: rules.summary.into(),
        min_level: *rules.start_levels.start(),
        max_level: *rules.start_levels.end(),
        actions: actions(&Options::new(rules, MODES[0], 0)),
    });
    let mode_details = MODES.map(|mode| ModeDetails {
        name: mode.name.into(),
        summary: mode.summary.into(),
        timed: mode.is_timed(),
        ranks_by: mode.ranks_by.map(|measure| if measure == Measure::Time { "time_ms" } else { "score" }.into()),
    });
    Hello {
        protocol: minoline_protocol::VERSION,
        engine: format!("minoline {}", env!("CARGO_PKG_VERSION")),
        rules: RULE_SETS.map(|rules| rules.name.into()).into(),
        modes: MODES.map(|mode| mode.name.into()).into(),
        rule_details: rule_details.into(),
        mode_details: mode_details.into(),
        socket,
    }
}

fn actions(options: &Options) -> Actions {
    wire::Action::ALL.into_iter().filter(|&action| options.allows(action.into())).collect()
}

/// The state of one of a table's games.
pub fn state(table: &Table, seat: usize) -> State {
    let game = &table.round.games[seat];
    let mut state = game_state(game);
    let (notes, seated) = (&table.notes, &table.seats[seat]);
    state.clock = table.clock;
    state.player = seated.player.clone();
    (state.best, state.rank) = (notes.best.clone(), notes.rank);
    (state.replay, state.warning) = (notes.replay.clone(), notes.warning.clone());
    // A manual game's messages depend on its commands alone, whoever is looking on.
    state.watchers =
        Some(table.watchers.len() as u64).filter(|&count| count > 0 && table.clock == wire::Clock::Realtime);
    state.r#match = (table.seats.len() == 2).then(|| wire::Match {
        id: table.id,
        opponent: table.game_id(1 - seat),
        pending: game.garbage.pending_lines(),
        sent: game.garbage.sent,
        round: table.as_match().map_or(1, |versus| versus.round),
        wins: seated.wins,
        rematch: seated.wants_rematch,
        left: seated.owner.is_none() && !table.is_waiting(),
    });
    if let Role::Replay(playback) = &table.role {
        state.playback = Some(playback.view());
    }
    if table.is_live_match() {
        state.seed = None;
    }
    if table.is_waiting() {
        state =
            State { status: Status::Waiting, piece: None, ghost: None, next: Vec::new(), countdown_ms: None, ..state };
    }
    state
}

/// The part of the state that the game alone decides.
pub fn game_state(game: &Game) -> State {
    let (options, position, tally) = (&game.options, &game.position, &game.position.tally);
    let (status, reason) = match &game.phase {
        Phase::Over { reason, .. } => (Status::Over, reason.clone()),
        _ if game.paused => (Status::Paused, None),
        _ => (Status::Playing, None),
    };
    State {
        rules: options.rules.name.into(),
        mode: options.mode.name.into(),
        seed: Some(options.seed),
        width: WIDTH as u64,
        height: VISIBLE_ROWS as u64,
        actions: actions(options),
        status,
        outcome: game.outcome().map(Into::into),
        won: game.outcome().map(Outcome::is_win),
        reason,
        board: wire::Board(*position.board.rows()),
        piece: game.piece().map(Into::into),
        ghost: game.ghost().map(Piece::cells),
        next: position.queue.visible().map(Into::into).collect(),
        hold: position.hold.map(Into::into),
        can_hold: game.can_hold(),
        score: tally.score,
        lines: tally.lines,
        level: game.level(),
        pieces: tally.pieces,
        time_ms: game.now / MILLISECOND,
        timed: options.mode.is_timed(),
        countdown_ms: game.countdown().map(|left| left / MILLISECOND),
        combo: tally.streak.combo,
        back_to_back: tally.streak.back_to_back,
        goal: goal(game),
        splits_ms: (!tally.splits.is_empty()).then(|| tally.splits.iter().map(|time| time / MILLISECOND).collect()),
        stats: stats(game),
        ..State::default()
    }
}

fn goal(game: &Game) -> Option<wire::Goal> {
    let mut goal = wire::Goal::default();
    match game.options.mode.goal {
        Goal::None => return None,
        Goal::Lines(lines) => goal.lines = Some(lines),
        Goal::Milliseconds(ms) => goal.time_ms = Some(ms),
        Goal::Garbage(_) => goal.garbage_left = Some(game.position.board.garbage_rows()),
    }
    Some(goal)
}

fn stats(game: &Game) -> wire::Stats {
    let tally = &game.position.tally;
    let [singles, doubles, triples, quads] = tally.clears;
    let time = if game.outcome().is_some() { game.now } else { tally.last_lock };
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
