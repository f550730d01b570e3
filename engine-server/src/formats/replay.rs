//! A replay: protocol commands, one to a line, that play a round again on a manual clock.
//!
//! The first line starts the round and carries the version. Steps and `advance` follow. A finished
//! round ends with a `verify` for each game. The protocol's commands never change, so they serve as
//! this format's structs, and a replay can be piped into any engine.

use minoline_protocol::codec::Requests;
use minoline_protocol::commands::{
    self, Command, Forfeit, Input, NewGame, NewMatch, Overrides, Paint, Pause, Place, Press, Redo, Release, Request,
    Resume, Retry, Unrank, Verify,
};
use minoline_protocol::messages::ReplayResult;
use minoline_protocol::types::{Clock, GameId, Move};

use super::first_release;
use crate::game::{Description, Edit, Game, Handling, Outcome, Randomizer, Round, Step};

/// The first line is no longer than this, even with the longest `setup`.
pub const LONGEST_FIRST_LINE: usize = 16 << 10;
/// The last line is no longer than this, even with a board of forty rows.
pub const LONGEST_LAST_LINE: usize = 1200;

/// What the name of a new replay says besides the time.
pub struct Naming {
    /// The rule set and the mode.
    pub label: String,
    /// Whether the user has asked to keep the replay for good.
    pub is_kept: bool,
}

impl Naming {
    pub fn of(description: &Description) -> Self {
        Self { label: format!("{}-{}", description.rules.name, description.mode.name), is_kept: false }
    }
}

/// A replay numbers its games as a fresh engine does.
pub fn game_in_replay(seat: usize) -> GameId {
    GameId(seat as u64 + 1)
}

/// Which fields of a handling are written.
#[derive(Clone, Copy, PartialEq)]
pub enum HandlingFields {
    /// The first release can read these.
    WithoutOptions,
    All,
}

impl HandlingFields {
    pub fn needed_for(games: &[Game]) -> Self {
        if games.iter().any(|game| game.handling().has_options()) { Self::All } else { Self::WithoutOptions }
    }
}

/// Returns the lowest version that fits, so that as many releases as possible can play the replay.
/// Version 2 changed how the NES's randomizer opens, and version 3 added options.
fn version(description: &Description, has_options: bool) -> u64 {
    match description.rules.randomizer {
        // Any other version would deal other pieces.
        Randomizer::NesVersion1 => 1,
        _ if has_options || !first_release::has_mode_and_level(description) => 3,
        Randomizer::Nes => 2,
        _ => 1,
    }
}

/// Whether a command has a field that replays have only since version 3, its handling apart.
fn has_newer_fields(asked: &NewGame) -> bool {
    let has_text = asked.title.is_some() || asked.note.is_some();
    let has_newer_setup =
        asked.setup.as_ref().is_some_and(|setup| setup.combo.is_some() || setup.back_to_back || setup.pending > 0);
    let has_newer_overrides = asked.overrides.as_ref().is_some_and(|all| *all != overrides_of_version_1(all));
    asked.steady_level || asked.relaxed || asked.goal.is_some() || has_text || has_newer_setup || has_newer_overrides
}

fn overrides_of_version_1(all: &Overrides) -> Overrides {
    let mut known = Overrides::default();
    known.hold = all.hold;
    known.half_turns = all.half_turns;
    known.gravity = all.gravity;
    known.ghost = all.ghost;
    known.previews = all.previews;
    known.randomizer = all.randomizer;
    known
}

/// The command that started `game`, with all that was drawn or left to a default written out.
pub fn solo_first_line(asked: &NewGame, game: &Game, player: &str) -> Request {
    let description = game.description();
    let fields = HandlingFields::needed_for(std::slice::from_ref(game));

    let mut line = asked.clone();
    line.version = Some(version(description, fields == HandlingFields::All || has_newer_fields(asked)));
    line.rules = Some(description.rules.name.to_string());
    line.mode = Some(description.mode.name.to_string());
    // The first release would refuse the field, even with the length that it plays.
    line.length =
        description.mode.length.filter(|&length| Some(length) != first_release::length_of(&description.mode.name));
    line.seed = Some(game.seed());
    line.level = Some(description.start_level);
    line.player = Some(player.into());
    line.handling = handling_command(game.handling(), fields);
    // The mark matters only to a game that can rank.
    line.chosen_seed = asked.seed.is_some() && asked.clock == Clock::Realtime;

    // Playing a replay must neither wait for real time nor make another replay.
    line.recorded_clock = Some(asked.clock);
    line.clock = Clock::Manual;
    line.record = false;
    Request::new(None, line)
}

/// The command that starts this one round of a match, which was opened on `terms`.
pub fn match_first_line(terms: &NewMatch, round: &Round, player: &str, opponent: &str) -> Request {
    let description = round.games()[0].description();
    let has_handling_options = HandlingFields::needed_for(round.games()) == HandlingFields::All;
    let has_newer_fields = terms.setup.is_some() || terms.overrides.is_some();

    let mut line = NewMatch::default();
    line.version = Some(version(description, has_handling_options || has_newer_fields));
    line.setup = terms.setup.clone();
    line.overrides = terms.overrides.clone();
    line.rules = Some(description.rules.name.to_string());
    line.seed = Some(round.games()[0].seed());
    line.level = Some(description.start_level);
    line.player = Some(player.into());
    line.opponent = Some(opponent.into());
    line.piece_limit = description.piece_limit;
    line.countdown_ms = description.countdown_ms;
    Request::new(None, line)
}

/// The command that takes `step` again.
pub fn step_line(step: Step, fields: HandlingFields) -> Command {
    match step {
        Step::Tap(action) => Input::tap(action).into(),
        Step::Repeat(action) => Input::repeat(action).into(),
        Step::Press(action) => Press::new(action).into(),
        Step::Release(action) => Release::new(action).into(),
        Step::Place(placement) => {
            let mut played = Move::new(placement.piece.location(), placement.spin);
            played.hold = placement.hold;
            Place::new(played).into()
        }
        Step::Edit(edit) => edit_command(*edit).into(),
        Step::Retry { deals_anew } => {
            let mut retry = Retry::default();
            retry.new_queue = deals_anew;
            retry.into()
        }
        Step::Redo => Redo::default().into(),
        Step::Unrank => Unrank::default().into(),
        Step::Pause => Pause::default().into(),
        Step::Resume { countdown_ms } => {
            let mut resume = Resume::default();
            resume.countdown_ms = countdown_ms;
            resume.into()
        }
        Step::SetHandling(handling) => handling_command(handling, fields).into(),
        Step::Forfeit(reason) => {
            let mut forfeit = Forfeit::default();
            forfeit.reason = reason;
            forfeit.into()
        }
    }
}

fn edit_command(edit: Edit) -> commands::Edit {
    let mut command = commands::Edit::default();
    command.board = edit.board;
    command.cells = edit.cells.iter().map(|painted| Paint::new(painted.x, painted.y, painted.cell)).collect();
    command.queue = edit.queue.map(|queue| queue.iter().map(|kind| kind.letter()).collect());
    command.hold = edit.hold.map(|hold| hold.iter().map(|kind| kind.letter()).collect());
    command.join = edit.joins_last;
    command
}

fn handling_command(handling: Handling, fields: HandlingFields) -> commands::Handling {
    let mut command = commands::Handling::default();
    command.das_ms = Some(handling.das_ms.into());
    command.arr_ms = Some(handling.arr_ms.into());
    command.soft_drop_factor = Some(handling.soft_drop_factor.into());

    if fields == HandlingFields::All {
        let options = handling.options;
        command.soft_drop_carries = Some(options.soft_drop_carries);
        command.initial_turn = Some(options.initial_turn);
        command.initial_hold = Some(options.initial_hold);
        command.das_cut_ms = Some(options.das_cut_ms.into());
        command.direction_change = Some(options.direction_change);
        command.drop_guard_ms = Some(options.drop_guard_ms.into());
        command.drop_gap_ms = Some(options.drop_gap_ms.into());
        command.strict_finesse = Some(options.strict_finesse);
    }
    command
}

/// The result of a game, for whoever plays the replay to check.
pub fn claim_line(game: &Game) -> Verify {
    let mut claim = Verify::default();
    claim.outcome = game.outcome().map(|outcome| outcome.name().into());
    claim.score = Some(game.tally().score);
    claim.lines = Some(game.tally().lines);
    claim.level = Some(game.level());
    claim.pieces = Some(game.tally().pieces);
    claim.time_ms = Some(game.time_ms());
    claim.board = Some(game.board().to_rows());
    claim
}

/// Reads the first line from the start of a replay.
pub fn read_first_line(start: &[u8]) -> Option<Command> {
    Some(requests_in(start).next_request()?.request.ok()?.command)
}

/// Reads the results that the last lines claim, from the end of a replay.
pub fn read_results(end: &[u8]) -> Vec<ReplayResult> {
    let mut requests = requests_in(end);
    let mut results = Vec::new();
    while let Some(received) = requests.next_request() {
        match received.request.ok().and_then(|request| claimed_result(request.command)) {
            Some(result) => results.push(result),
            None => results.clear(),
        }
    }
    results
}

fn claimed_result(line: Command) -> Option<ReplayResult> {
    let Command::Verify(claim) = line else { return None };
    let mut result = ReplayResult::default();
    result.outcome = claim.outcome?;
    result.score = claim.score.unwrap_or(0);
    result.lines = claim.lines.unwrap_or(0);
    result.pieces = claim.pieces.unwrap_or(0);
    result.time_ms = claim.time_ms.unwrap_or(0);
    Some(result)
}

/// How a finished replay ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    PlayedOut,
    /// A player alone gave up, most likely to start again.
    GivenUp,
}

/// Reads the last line from the end of a replay. Returns None unless it claims an outcome.
pub fn read_ending(end: &[u8]) -> Option<Ending> {
    let mut requests = requests_in(end);
    let last_line = std::iter::from_fn(|| requests.next_request()).last()?.request.ok()?;
    let Command::Verify(claim) = last_line.command else { return None };

    let is_forfeit = claim.outcome? == Outcome::Forfeit.name();
    // Only the lines of a match name their game.
    let is_solo = last_line.game.is_none();
    Some(if is_forfeit && is_solo { Ending::GivenUp } else { Ending::PlayedOut })
}

fn requests_in(bytes: &[u8]) -> Requests {
    let mut requests = Requests::default();
    requests.push(bytes);
    requests.end();
    requests
}
