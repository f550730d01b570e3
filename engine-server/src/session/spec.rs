//! Checks what `new_game` and `new_match` ask for, and builds the games.

use minoline_protocol::text::{MAX_NAME, is_control, quoted};
use minoline_protocol::types::{self, Kind};
use minoline_protocol::wire::{self, MAX_EXACT, NewGame, NewMatch};

use super::convert::Convert;
use super::refusal::{Refusal, within};
use crate::game::{Board, Description, Game, Handling, Mode, Randomizer, Round, Rules, Setup};

const MAX_PREVIEWS: u64 = 28;
const MAX_QUEUE: usize = 10_000;
const MAX_COUNTDOWN_MS: u64 = 60_000;

fn by_name<T: Clone>(what: &'static str, all: &[T], name_of: fn(&T) -> &str, name: Option<&str>) -> Result<T, Refusal> {
    let Some(name) = name else { return Ok(all[0].clone()) };
    all.iter().find(|&known| name_of(known) == name).cloned().ok_or_else(|| {
        let known = all.iter().map(name_of).collect::<Vec<_>>().join(", ");
        Refusal::UnknownName { what, found: quoted(name), known }
    })
}

pub fn rules(name: Option<&str>) -> Result<Rules, Refusal> {
    by_name("rules", &Rules::built_in(), |rules| &rules.name, name)
}

pub fn mode(name: Option<&str>) -> Result<Mode, Refusal> {
    by_name("mode", &Mode::built_in(), |mode| &mode.name, name)
}

pub fn player(name: Option<&str>) -> Result<String, Refusal> {
    let name = name.unwrap_or("player");
    if name.chars().nth(MAX_NAME).is_some() || name.contains(is_control) {
        let expected = format!("at most {MAX_NAME} characters, none a control or text-direction character");
        return Err(Refusal::OutOfRange { field: "player", found: quoted(name), expected });
    }
    Ok(name.into())
}

pub fn random_bits() -> Result<u64, Refusal> {
    getrandom::u64().map_err(Refusal::NoRandomness)
}

/// The seed given, or a drawn one.
pub fn seed(given: Option<u64>) -> Result<u64, Refusal> {
    match given {
        Some(seed) => within("seed", seed, 0..=MAX_EXACT),
        None => Ok(random_bits()? & MAX_EXACT),
    }
}

/// `old`, with the fields that `asked` has.
pub fn handling(old: Handling, asked: &wire::Handling) -> Result<Handling, Refusal> {
    let field = |name, asked: Option<u64>, old| {
        asked.map_or(Ok(old), |new| within(name, new, 0..=wire::Handling::MAX).map(|new| new as u16))
    };
    Ok(Handling {
        das_ms: field("das_ms", asked.das_ms, old.das_ms)?,
        arr_ms: field("arr_ms", asked.arr_ms, old.arr_ms)?,
        soft_drop_factor: field("soft_drop_factor", asked.soft_drop_factor, old.soft_drop_factor)?,
    })
}

pub fn parse_queue(letters: &str) -> Result<Vec<Kind>, Refusal> {
    let bad = || Refusal::OutOfRange {
        field: "queue",
        found: quoted(letters),
        expected: format!("at most {MAX_QUEUE} of the letters IOTJLSZ"),
    };
    if letters.len() > MAX_QUEUE {
        return Err(bad());
    }
    letters.chars().map(|letter| Kind::from_letter(letter).ok_or_else(bad)).collect()
}

pub fn solo(spec: &NewGame) -> Result<Round, Refusal> {
    Ok(Round::new(vec![game(spec, mode(spec.mode.as_deref())?)?]))
}

/// Two games with the same pieces and the default handling.
pub fn duel(spec: &NewMatch) -> Result<Round, Refusal> {
    let &NewMatch { seed, level, piece_limit, countdown_ms, .. } = spec;
    let game = game(
        &NewGame { rules: spec.rules.clone(), seed, level, piece_limit, countdown_ms, ..NewGame::default() },
        Mode::versus(),
    )?;
    if game.description().rules.randomizer == Randomizer::Nes {
        return Err(Refusal::NotAllowed(
            "this rule set deals its pieces by the player's timing, so two players cannot get the same ones; choose another",
        ));
    }
    Ok(Round::new(vec![game.clone(), game]))
}

fn game(spec: &NewGame, mode: Mode) -> Result<Game, Refusal> {
    let overrides = spec.overrides.clone().unwrap_or_default();
    let mut description = Description::new(rules(spec.rules.as_deref())?, mode, seed(spec.seed)?);
    let rules = &mut description.rules;
    let level = spec.level.unwrap_or(description.start_level);
    description.start_level = within("level", level, rules.start_levels.clone())?;
    rules.hold = overrides.hold.unwrap_or(rules.hold);
    rules.half_turns = overrides.half_turns.unwrap_or(rules.half_turns);
    description.mode.gravity = overrides.gravity.unwrap_or(description.mode.gravity);
    description.ghost = overrides.ghost;
    description.piece_limit = spec.piece_limit.map(|limit| within("piece_limit", limit, 1..=MAX_EXACT)).transpose()?;
    rules.previews = within("previews", overrides.previews.unwrap_or(rules.previews.into()), 0..=MAX_PREVIEWS)? as u8;
    rules.randomizer = match overrides.randomizer {
        None => rules.randomizer,
        Some(wire::Randomizer::Bag) => Randomizer::Bag,
        Some(wire::Randomizer::Uniform) => Randomizer::Uniform,
    };

    let setup = spec.setup.clone().unwrap_or_default();
    let rows = setup.board.0.iter().map(|row| String::from_utf8_lossy(row).parse().unwrap_or(types::Row::EMPTY));
    let board = Board::new(&rows.collect(), rules).map_err(|cause| Refusal::BadSetup(cause.to_string()))?;
    let queue = parse_queue(&setup.queue).map_err(|cause| Refusal::BadSetup(cause.to_string()))?;
    if setup.hold.is_some() && !rules.hold {
        return Err(Refusal::BadSetup(format!("it fills `hold`, and this game of `{}` has none", rules.name)));
    }
    description.setup = Setup { board, queue, hold: setup.hold.map(Convert::convert) };
    description.countdown_ms = within("countdown_ms", spec.countdown_ms, 0..=MAX_COUNTDOWN_MS)?;
    Ok(Game::new(description, handling(Handling::default(), &spec.handling)?))
}
