//! What a table leaves in the store: its replay as it goes, and its score when it ends.

use minoline_protocol::wire::{Best, Command, NewMatch, REPLAY_VERSION};

use super::table::{Role, Table};
use super::view;
use crate::game::Measure;
use crate::game::Outcome;
use crate::store::{Entry, Store, StoreError};

/// Stores what is due. A failure becomes a warning in the state, and the game goes on.
pub fn keep(table: &mut Table, store: &mut Store) {
    if table.round.is_over() && !table.notes.concluded && !matches!(table.role, Role::Replay(_)) {
        conclude(table, store);
    } else if table.recorder.as_ref().is_some_and(|recorder| recorder.is_due(&table.round)) {
        write_replay(table);
    }
}

fn write_replay(table: &mut Table) {
    let Some(recorder) = &mut table.recorder else { return };
    let written = recorder.write(&table.round);
    if recorder.has_outgrown() {
        table.recorder = None;
        warn(table, "the replay has outgrown its limit and ends here".into());
    } else if let Err(error) = written {
        warn_of_replay(table, &error);
    }
}

pub fn warn_of_replay(table: &mut Table, error: &StoreError) {
    warn(table, format!("the replay is not being saved: {error}"));
}

fn warn(table: &mut Table, warning: String) {
    if table.notes.warning.as_ref() != Some(&warning) {
        crate::log(format_args!("game {}: {warning}", table.id));
        table.notes.warning = Some(warning);
    }
}

/// Writes all that is recorded of a round that will not go on here, even if it is a match.
pub fn write_out(table: &mut Table, store: &Store) {
    if let Err(error) = open_match_replay(table, store) {
        warn_of_replay(table, &error);
    }
    write_replay(table);
}

/// The steps go to disk, then the score, then the claim. If the score does not get there, the game
/// is still unfinished, and is ranked when it is continued.
fn conclude(table: &mut Table, store: &mut Store) {
    table.notes.concluded = true;
    for (seat, game) in table.seats.iter_mut().zip(table.round.games()) {
        seat.wins += u64::from(game.outcome() == Some(Outcome::Won));
    }
    write_out(table, store);
    if let Err(error) = rank(table, store) {
        warn(table, format!("the score was not saved: {error}"));
        table.recorder = None;
    }
    if let Some(recorder) = &mut table.recorder {
        recorder.claim_result(&table.round);
        write_replay(table);
        table.recorder = None;
        store.prune_replays();
    }
    if let Some(notice) = store.take_notice() {
        warn(table, notice);
    }
}

fn open_match_replay(table: &mut Table, store: &Store) -> Result<(), StoreError> {
    let (Role::Match(versus), Some(recorder)) = (&table.role, &mut table.recorder) else { return Ok(()) };
    if versus.waiting {
        return Ok(());
    }
    let options = table.round.games()[0].description();
    recorder.open_with(Command::NewMatch(Box::new(NewMatch {
        version: Some(REPLAY_VERSION),
        rules: Some(options.rules.name.clone()),
        seed: Some(options.seed),
        level: Some(options.start_level),
        player: Some(table.seats[0].player.clone()),
        opponent: Some(table.seats[1].player.clone()),
        piece_limit: options.piece_limit,
        countdown_ms: versus.spec.countdown_ms,
        ..NewMatch::default()
    })));
    let file = store.create_replay(&format!("{}-{}", options.rules.name, options.mode.name))?;
    table.notes.replay = Some(recorder.file.insert(file).name());
    Ok(())
}

fn rank(table: &mut Table, store: &mut Store) -> Result<(), StoreError> {
    let game = &table.round.games()[0];
    let (Role::Solo(solo), Some(measure)) = (&table.role, game.description().mode.ranks_by) else { return Ok(()) };
    let tally = game.tally();
    let counts = match measure {
        Measure::Time => game.outcome() == Some(Outcome::Goal),
        // A restart before the first line is a false start.
        Measure::Score => game.outcome() != Some(Outcome::Forfeit) || tally.lines > 0,
    };
    if solo.may_rank && counts {
        let entry = Entry {
            rules: game.description().rules.name.clone(),
            mode: game.description().mode.name.clone(),
            player: table.seats[0].player.clone(),
            score: tally.score,
            lines: tally.lines,
            level: game.level(),
            pieces: tally.pieces,
            time_ms: game.time_ms(),
            date: chrono::Local::now().to_rfc3339_opts(chrono::SecondsFormat::Secs, true),
            splits_ms: view::splits_ms(game),
            replay: table.notes.replay.clone(),
        };
        table.notes.rank = store.add_score(entry, |new, old| match measure {
            Measure::Score => new.score > old.score,
            Measure::Time => new.time_ms < old.time_ms,
        })?;
    }
    Ok(())
}

/// Notes the best ranked game of the table's player, for the new game to be measured against.
pub fn look_up_best(table: &mut Table, store: &mut Store) {
    let (options, player) = (table.round.games()[0].description(), &table.seats[0].player);
    let is_theirs =
        |entry: &Entry| entry.rules == options.rules.name && entry.mode == options.mode.name && entry.player == *player;
    let warning = match store.scores() {
        Ok(scores) => {
            let best = scores.into_iter().find(is_theirs);
            table.notes.best = best.map(|Entry { score, time_ms, splits_ms, .. }| Best { score, time_ms, splits_ms });
            store.take_notice()
        }
        Err(error) => Some(error.to_string()),
    };
    if let Some(warning) = warning {
        warn(table, warning);
    }
}
