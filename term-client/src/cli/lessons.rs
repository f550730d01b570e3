//! `minoline play --lesson` and `minoline play --outline`.

use minoline_protocol::commands::{Lessons, NewGame, ReadOutline};
use minoline_protocol::text::quoted;

use super::interactive::open_checked_app;
use super::position;
use crate::engine::Remote;
use crate::error::{Error, Result};
use crate::screens::home;
use crate::screens::lessons::{drill_outline, lessons_from};

pub fn take_lesson(name: &str, remote: Remote) -> Result<()> {
    let mut index = 0;
    let mut app = open_checked_app(remote, |client, _| {
        let lessons = client.call(Lessons::default())?.lessons;
        let names: Vec<String> = lessons.into_iter().map(|lesson| lesson.name).collect();
        let found = names.iter().position(|known| known == name);
        index =
            found.ok_or_else(|| Error::UnknownName { flag: "lesson", name: quoted(name), known: names.join(", ") })?;
        Ok(())
    })?;
    lessons_from(&mut app, index)?;
    home(&mut app)
}

pub fn drill(argument: &str, remote: Remote) -> Result<()> {
    let mut options = NewGame::default();
    let mut app = open_checked_app(remote, |client, _| {
        let text = position::command(argument, None)?.text;
        options = *client.call(ReadOutline::new(text))?.options;
        Ok(())
    })?;
    drill_outline(&mut app, &options)?;
    home(&mut app)
}
