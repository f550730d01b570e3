//! Gets what a command asks for from the store, and does the long conversions of replays and saves.

use minoline_protocol::commands::NewGame;
use minoline_protocol::messages::{Done, Message, Pages, Saved, Unfinished, UnfinishedEntry};

use super::catalog::{list_games, read_game};
use super::drills::{answer, list_drills};
use super::history::{list_history, sum_up, take_in};
use super::lessons::{list_lessons, outline_description, spell_out};
use super::replay_list::list_replays;
use super::scores::list_scores;
use crate::budget::Budget;
use crate::formats::first_release;
use crate::formats::{fumen, position, save};
use crate::session::{Continued, Fetch, Fetched, Loader, Refusal, games_message};
use crate::store::{ReplayFolder, Store};

pub fn fetch(wanted: Fetch, store: &Store, budget: &Budget) -> Result<Fetched, Refusal> {
    let Store { replays, scores, games, progress, drills, .. } = store;
    match wanted {
        Fetch::Scores(lists) => Ok(Fetched::Reply(list_scores(scores, replays, &lists))),
        Fetch::Unfinished => Ok(Fetched::Reply(list_unfinished(replays))),
        Fetch::Stats { filter, points } => Ok(Fetched::Reply(sum_up(store, budget, &filter, points)?)),
        Fetch::History { filter, cursor, page_size } => {
            Ok(Fetched::Reply(list_history(store, budget, &filter, cursor, page_size)?))
        }
        Fetch::Replays { offset, page_size } => Ok(Fetched::Reply(list_replays(store, offset, page_size)?)),
        Fetch::KeepReplay { name, is_kept } => {
            replays.set_kept(&name, is_kept)?;
            Ok(Fetched::Reply(Message::Ok(Done::default())))
        }
        Fetch::DeleteReplay(name) => {
            // The replay may be all that tells of its game.
            replays.delete(&name, || take_in(store, budget))?;
            Ok(Fetched::Reply(Message::Ok(Done::default())))
        }
        Fetch::Catalog => Ok(Fetched::Reply(list_games(games))),
        Fetch::ReadGame { text, _charge } => Ok(Fetched::Reply(read_game(&text)?)),
        Fetch::Lessons { player } => Ok(Fetched::Reply(list_lessons(progress, player.as_deref())?)),
        Fetch::Drills { player } => Ok(Fetched::Reply(list_drills(drills, player.as_deref())?)),
        Fetch::Answer(asked) => Ok(Fetched::Reply(answer(drills, &asked)?)),
        Fetch::Outline { text, page, _charge } => Ok(Fetched::Reply(outline_description(&text, page)?)),
        Fetch::SpellOut { asked, seed } => Ok(Fetched::SpeltOut { options: Box::new(spell_out(&asked, seed)?), asked }),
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
        Fetch::Position { text, page, _charge } => {
            Ok(Fetched::Reply(Message::Position(position::read_board_or_queue(&text, page)?)))
        }
        Fetch::Save { id, games, _charge } => {
            let mut reply = Saved::default();
            reply.game = id;
            reply.save = save::write_round(&games);
            Ok(Fetched::Reply(Message::Saved(reply)))
        }
        Fetch::Load { save, clock, _charge } => Ok(Fetched::Loaded { games: save::read_round(&save)?, clock }),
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
    if first_line.goal.is_none() {
        entry.length = first_line.length.or(first_release::length_of(&entry.mode));
    }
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
        has_lost_its_rank: replay.timeline.has_lost_its_rank(),
    })
}
