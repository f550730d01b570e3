//! Lists the lessons with their progress, and works out the games that need a file or a search.

use std::sync::atomic::AtomicBool;

use minoline_protocol::commands::NewGame;
use minoline_protocol::messages::{Description, Lessons, Message};

use super::intake::open_database;
use crate::lessons::{all_lessons, deal_buildable, read_outline, with_lesson};
use crate::session::{Refusal, check_options};
use crate::store::{Access, Store, StoreError, learning};
use crate::warnings::join_warnings;

/// If the progress cannot be read, the lessons come without it, and with a warning.
pub fn list_lessons(store: &Store, player: Option<&str>) -> Result<Message, Refusal> {
    let read = open_database(store, Access::Read).and_then(|mut database| {
        Ok((database.read(|tables| learning::count_solved_lessons(tables, player))?, database.take_notices()))
    });
    let (counts, warnings) = read.unwrap_or_else(|error| (Default::default(), vec![error.to_string()]));

    let mut reply = Lessons::default();
    reply.lessons = all_lessons()?;
    for lesson in &mut reply.lessons {
        lesson.solved = counts.get(&lesson.name).copied().unwrap_or(0);
    }
    reply.warning = join_warnings(&warnings);
    Ok(Message::Lessons(reply))
}

pub fn reset_lessons(store: &Store, player: Option<&str>) -> Result<(), StoreError> {
    open_database(store, Access::Write)?.write(|tables| learning::delete_solved_lessons(tables, player))
}

pub fn outline_description(text: &str, page: Option<u64>) -> Result<Message, Refusal> {
    let mut reply = Description::default();
    *reply.options = read_outline(text, page)?;
    Ok(Message::Description(reply))
}

/// Returns the game that `asked` stands for, with no `lesson`, and with a seed if it is `buildable`.
/// A replay starts with that.
pub fn spell_out(asked: &NewGame, seed: u64, stop: &AtomicBool) -> Result<NewGame, Refusal> {
    let mut options = match &asked.lesson {
        Some(name) => with_lesson(name, asked)?,
        None => asked.clone(),
    };
    if options.buildable {
        check_options(&options)?;
        options = deal_buildable(&options, seed, stop)?;
    }
    Ok(options)
}
