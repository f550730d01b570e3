//! Shows how far the engine has come with a review.

use minoline_protocol::commands::{Cancel, Review};
use minoline_protocol::messages::{JobOr, Message, Progress, Reviewed};
use minoline_protocol::types::GameId;

use crate::app::{App, Event};
use crate::draw::page::{MENU_WIDTH, Page, bar, hints};
use crate::error::{Error, Result};
use crate::screens::choice::{Choice, choice_or_key_list};

/// Returns None if the player would not wait.
pub fn judge(app: &mut App, game: GameId, mut command: Review) -> Result<Option<Reviewed>> {
    command.background = true;
    let job = match app.call_on(game, command)? {
        JobOr::Job(job) => job,
        JobOr::Result(reviewed) => return Ok(Some(reviewed)),
    };

    let mut progress = Progress::default();
    loop {
        draw(app, &progress)?;
        match app.next_event(None)? {
            Event::Message(message) => match *message {
                Message::Progress(news) if news.job == job => progress = news,
                Message::Reviewed(reviewed) if reviewed.job == Some(job) => return Ok(Some(reviewed)),
                Message::JobFailed(failed) if failed.job == job => return Err(Error::JobFailed(failed.message)),
                _ => {}
            },
            Event::Key(key) if choice_or_key_list(&mut app.ui, &key, &[("Esc", "Stop")])? == Some(Choice::Back) => {
                app.client.send(None, Cancel::new(job));
                return Ok(None);
            }
            _ => {}
        }
    }
}

fn draw(app: &mut App, progress: &Progress) -> Result<()> {
    let Progress { done, total, .. } = *progress;
    app.show(|canvas, theme, _, _| {
        let mut page = Page::titled(theme, "REVIEW");
        page.line(bar(done, total, MENU_WIDTH, theme)).blank();
        if total == 0 {
            page.text("Looking at each piece", theme.muted);
        } else {
            page.text(&format!("Looking at piece {} of {total}", done.saturating_add(1)), theme.muted);
        }
        page.draw(canvas, &hints(&[("?", "keys"), ("Esc", "stop")]));
    })
}
