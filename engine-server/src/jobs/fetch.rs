//! Gets what a command asks for from the store, and does the long conversions of replays and saves.

use minoline_protocol::commands::NewGame;
use minoline_protocol::messages::{Message, Pages, Saved, Score, Scores, Unfinished, UnfinishedEntry};

use super::catalog::{list_games, read_game};
use crate::budget::Budget;
use crate::formats::scores::Entry;
use crate::formats::{fumen, position, save};
use crate::session::{Continued, Fetch, Fetched, Loader, Refusal, ScoreList, games_message};
use crate::store::{GameFolder, ReplayFolder, ScoreStore};

pub fn fetch(
    wanted: Fetch,
    replays: &ReplayFolder,
    scores: &ScoreStore,
    games: &GameFolder,
    budget: &Budget,
) -> Result<Fetched, Refusal> {
    match wanted {
        Fetch::Scores(lists) => Ok(Fetched::Reply(list_scores(scores, &lists))),
        Fetch::Unfinished => Ok(Fetched::Reply(list_unfinished(replays))),
        Fetch::Catalog => Ok(Fetched::Reply(list_games(games))),
        Fetch::ReadGame { text, _charge } => Ok(Fetched::Reply(read_game(&text)?)),
        Fetch::List(games, _charge) => Ok(Fetched::Reply(games_message(&games))),
        Fetch::Continue(name) => Ok(Fetched::Continued(Box::new(continue_replay(replays, &name, budget)?))),
        Fetch::StoredReplay(name) => {
            let replay = Loader::load(&replays.read(&name)?, budget)?;
            Ok(Fetched::Replay(Box::new(replay), Some(name)))
        }
        Fetch::Fumen { text, _charge } => {
            let mut reply = Pages::default();
            reply.pages = fumen::decode(&text).map_err(position::PositionError::from)?;
            Ok(Fetched::Reply(Message::Pages(reply)))
        }
        Fetch::Position { text, page, _charge } => Ok(Fetched::Reply(Message::Position(position::read(&text, page)?))),
        Fetch::Save { id, game, player, _charge } => {
            let mut reply = Saved::default();
            reply.game = id;
            reply.save = save::write(&game, &player);
            Ok(Fetched::Reply(Message::Saved(reply)))
        }
        Fetch::Load { save, clock, _charge } => {
            let (game, player) = save::read(&save)?;
            Ok(Fetched::Loaded { game: Box::new(game), player, clock })
        }
        Fetch::SentReplay { mut loader, text, is_last } => {
            loader.feed(text.as_bytes())?;
            if is_last {
                Ok(Fetched::Replay(Box::new(loader.finish()?), None))
            } else {
                Ok(Fetched::PartOfReplay(loader))
            }
        }
    }
}

/// A score file that cannot be read gives empty lists and a warning.
fn list_scores(scores: &ScoreStore, lists: &[ScoreList]) -> Message {
    let mut warnings = Vec::new();
    let all = match scores.all(&mut warnings) {
        Ok(all) => all,
        Err(error) => {
            warnings.push(error.to_string());
            Vec::new()
        }
    };

    let mut reply = Scores::default();
    reply.warning = if warnings.is_empty() { None } else { Some(warnings.join("; ")) };
    for list in lists {
        let entries = all.iter().filter(|entry| entry.is_in_list(&list.rules, &list.mode));
        for (index, entry) in entries.enumerate() {
            reply.scores.push(listed_score(entry, index as u64 + 1));
        }
    }
    Message::Scores(reply)
}

fn listed_score(entry: &Entry, rank: u64) -> Score {
    let mut score = Score::default();
    score.rules = entry.rules.clone();
    score.mode = entry.mode.clone();
    score.rank = rank;
    score.player = entry.player.clone();
    score.score = entry.score;
    score.lines = entry.lines;
    score.level = entry.level;
    score.pieces = entry.pieces;
    score.time_ms = entry.time_ms;
    score.date = entry.date.clone();
    score.splits_ms = entry.splits_ms.clone();
    score.replay = entry.replay.clone();
    score.chosen_seed = entry.chosen_seed;
    score
}

fn list_unfinished(replays: &ReplayFolder) -> Message {
    let mut reply = Unfinished::default();
    let mut failures = Vec::new();
    for game in replays.unfinished(&mut failures) {
        reply.replays.extend(listed_unfinished(game.name, game.first_line));
    }
    reply.warning = failures.first().map(|error| format!("an unfinished game may be missing: {error}"));
    Message::Unfinished(reply)
}

/// An engine writes all these fields. A file that lacks one was written by hand, and is not offered.
fn listed_unfinished(name: String, first_line: NewGame) -> Option<UnfinishedEntry> {
    let mut entry = UnfinishedEntry::default();
    entry.replay = name;
    entry.player = first_line.player?;
    entry.rules = first_line.rules?;
    entry.mode = first_line.mode?;
    entry.title = first_line.title;
    entry.clock = first_line.recorded_clock?;
    Some(entry)
}

fn continue_replay(replays: &ReplayFolder, name: &str, budget: &Budget) -> Result<Continued, Refusal> {
    let (mut file, contents) = replays.reopen(name)?;
    let mut replay = Loader::load(&contents, budget)?;
    let first_line = match replay.new_game {
        Some(first_line) if !replay.is_verified => first_line,
        _ => return Err(Refusal::NotAllowed("that game is finished; `open_replay` shows it")),
    };

    // What is recorded from here on must start on a line of its own.
    if replay.torn_line.is_some() {
        file.cut_torn_line(&contents)?;
    } else if !contents.ends_with(b"\n") {
        file.append(&mut b"\n".to_vec())?;
    }

    Ok(Continued {
        file,
        first_line,
        player: replay.players.swap_remove(0),
        round: replay.timeline.last_round().clone(),
        used_place: replay.timeline.uses_place(),
    })
}
