//! Gets what a command asks for from the store, and does the long conversions of replays and saves.

use std::sync::atomic::{AtomicBool, Ordering};

use minoline_protocol::messages::{Done, Message, Pages, Saved};

use super::catalog::{list_games, read_game};
use super::drills::{answer, delete_drills, list_drills};
use super::history::{list_history, sum_up};
use super::lessons::{list_lessons, outline_description, reset_lessons, spell_out};
use super::replays::{continue_replay, delete_replay, keep_replay, list_replays, list_unfinished, load_stored};
use super::scores::list_scores;
use crate::budget::Budget;
use crate::formats::{fumen, position, save};
use crate::session::{Fetch, Fetched, Refusal, games_message};
use crate::store::Store;

/// `stop` is set once nobody waits for the result.
pub fn fetch(wanted: Fetch, store: &Store, budget: &Budget, stop: &AtomicBool) -> Result<Fetched, Refusal> {
    if stop.load(Ordering::Relaxed) {
        return Err(Refusal::Stopped);
    }
    match wanted {
        Fetch::Scores(lists) => Ok(Fetched::Reply(list_scores(store, &lists))),
        Fetch::Unfinished => Ok(Fetched::Reply(list_unfinished(store))),
        Fetch::Stats { filter, points } => Ok(Fetched::Reply(sum_up(store, budget, &filter, points)?)),
        Fetch::History { filter, cursor, page_size } => {
            Ok(Fetched::Reply(list_history(store, &filter, cursor, page_size)?))
        }
        Fetch::Replays { source, offset, page_size } => {
            Ok(Fetched::Reply(list_replays(store, source, offset, page_size)?))
        }
        Fetch::KeepReplay { name, is_kept } => {
            keep_replay(store, &name, is_kept)?;
            Ok(done())
        }
        Fetch::DeleteReplay(name) => {
            delete_replay(store, &name)?;
            Ok(done())
        }
        Fetch::Catalog => Ok(Fetched::Reply(list_games(&store.game_files))),
        Fetch::ReadGame { text, _charge } => Ok(Fetched::Reply(read_game(&text)?)),
        Fetch::Lessons { player } => Ok(Fetched::Reply(list_lessons(store, player.as_deref())?)),
        Fetch::ResetLessons { player } => {
            reset_lessons(store, player.as_deref())?;
            Ok(done())
        }
        Fetch::DeleteDrills { player } => {
            delete_drills(store, player.as_deref())?;
            Ok(done())
        }
        Fetch::Drills { player } => Ok(Fetched::Reply(list_drills(store, player.as_deref())?)),
        Fetch::Answer(asked) => Ok(Fetched::Reply(answer(store, &asked)?)),
        Fetch::Outline { text, page, _charge } => Ok(Fetched::Reply(outline_description(&text, page)?)),
        Fetch::SpellOut { asked, seed } => {
            Ok(Fetched::SpeltOut { options: Box::new(spell_out(&asked, seed, stop)?), asked })
        }
        Fetch::List(games, _charge) => Ok(Fetched::Reply(games_message(&games))),
        Fetch::Continue(name) => Ok(Fetched::Continued(Box::new(continue_replay(store, &name, budget)?))),
        Fetch::StoredReplay(name) => {
            let (replay, name) = load_stored(store, name, budget)?;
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

fn done() -> Fetched {
    Fetched::Reply(Message::Ok(Done::default()))
}
