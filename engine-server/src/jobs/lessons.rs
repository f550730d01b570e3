//! Lists the lessons with their progress, and works out the games that need a file or a search.

use minoline_protocol::commands::NewGame;
use minoline_protocol::messages::{Description, Lessons, Message};

use crate::formats::journal_lines::LineReader;
use crate::formats::progress;
use crate::lessons::{all_lessons, deal_buildable, read_outline, with_lesson};
use crate::session::{Refusal, check_options};
use crate::store::Journal;

/// If the progress cannot be read, the lessons come without it, and with a warning.
pub fn list_lessons(journal: &Journal, player: Option<&str>) -> Result<Message, Refusal> {
    let mut reply = Lessons::default();
    reply.lessons = all_lessons()?;
    match journal.read() {
        Ok(text) => {
            let mut line_reader = LineReader::default();
            let counts = progress::count_solved(&text, player, &mut line_reader);
            for lesson in &mut reply.lessons {
                lesson.solved = counts.get(&lesson.name).copied().unwrap_or(0);
            }
            reply.warning = line_reader.warning(journal.path());
        }
        Err(error) => reply.warning = Some(error.to_string()),
    }
    Ok(Message::Lessons(reply))
}

pub fn outline_description(text: &str, page: Option<u64>) -> Result<Message, Refusal> {
    let mut reply = Description::default();
    *reply.options = read_outline(text, page)?;
    Ok(Message::Description(reply))
}

/// Returns the game that `asked` stands for, with no `lesson`, and with a seed if it is `buildable`.
/// A replay starts with that.
pub fn spell_out(asked: &NewGame, seed: u64) -> Result<NewGame, Refusal> {
    let mut options = match &asked.lesson {
        Some(name) => with_lesson(name, asked)?,
        None => asked.clone(),
    };
    if options.buildable {
        check_options(&options)?;
        options = deal_buildable(&options, seed)?;
    }
    Ok(options)
}
